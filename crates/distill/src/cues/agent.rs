//! Cues in the agent's messages.

use super::Cues;

/// The agent gives up an approach.
#[rustfmt::skip]
pub(crate) const ABANDONED: Cues = Cues {
    spaced: &[
        "i reverted", "ive reverted", "i rolled back", "didnt help", "did not help", "didnt fix",
        "did not fix", "dead end", "red herring", "i was wrong", "made no difference",
    ],
    unspaced: &["没有效果", "已回滚", "元に戻しました", "効果がありません", "되돌렸습니다"],
};

/// A cause, a choice, a warning or something left to do.
#[rustfmt::skip]
pub(crate) const INSIGHT: Cues = Cues {
    spaced: &[
        "because", "cause", "caused", "causes", "the issue", "the problem", "the bug", "the fix",
        "the reason", "turns out", "found", "instead", "rather than", "so", "but", "not", "doesnt",
        "isnt", "cannot", "cant", "wont", "never", "fails", "failed", "failing", "flaky",
        "unrelated", "pre existing", "mismatch", "missing", "stale", "reverted", "rolled back",
        "decided", "decision", "recommend", "deliberate", "intentionally", "workaround", "still",
        "remaining", "remains", "left", "next", "not yet", "pending", "blocked", "caveat", "note",
        "needs", "uncommitted", "untested",
    ],
    unspaced: &[
        "因为", "原因", "导致", "问题", "发现", "但", "而不是", "失败", "尚未", "下一步", "建议",
        "注意", "ため", "問題", "判明", "代わり", "失敗", "残", "未", "때문", "원인", "문제",
        "대신", "실패", "아직",
    ],
};

/// Openings of a sentence that only announces the next tool call.
#[rustfmt::skip]
pub(crate) const FILLER: Cues = Cues {
    spaced: &[
        "let me", "lets", "now let me", "now lets", "first let me", "but first let me",
        "now i need", "i need to check", "let us", "good let me", "ok let me", "actually let me",
        "wait let me", "so let me", "and let me", "but let me", "now add", "now update", "now fix",
        "now run", "now check", "now for", "now the", "checking", "running", "looking", "reading",
        "waiting", "let me know",
    ],
    unspaced: &["让我", "我先", "我来", "まず", "確認します", "먼저"],
};

/// Openings of a sentence that says what the agent means to do.
#[rustfmt::skip]
pub(crate) const INTENT: Cues = Cues {
    spaced: &[
        "ill", "i will", "im", "i am", "now ill", "now im", "next ill", "next im", "then ill",
        "i need to", "i want to", "now", "first ill",
    ],
    unspaced: &["我将", "我会", "我准备", "接下来", "随后", "次に", "이제"],
};

/// Openings of a sentence that cannot stand without the one before it.
#[rustfmt::skip]
pub(crate) const DEPENDENT: Cues = Cues {
    spaced: &[
        "this", "that", "thats", "these", "those", "it", "its", "they", "theyre", "so", "but",
        "which", "then", "otherwise", "however", "instead", "both", "either", "or", "and", "same",
    ],
    unspaced: &[
        "这", "它", "因此", "所以", "但", "これ", "それ", "その", "この", "しかし", "이것",
        "그래서", "하지만",
    ],
};

/// The agent offers to do something, without a question mark.
#[rustfmt::skip]
pub(crate) const OFFER: Cues = Cues {
    spaced: &[
        "want me to", "if you want", "if youd like", "if you like", "shall i", "should i",
        "say the word", "i can", "your call", "i recommend", "my recommendation",
    ],
    unspaced: &[
        "如果你", "是否", "要我", "需要我", "我可以", "我准备", "ましょうか", "よければ", "할까요",
    ],
};

/// Filler wherever it stands in a sentence.
pub(crate) const LET_ME: Cues = Cues { spaced: &["let me"], unspaced: &["让我"] };

/// The agent argues or judges, which an independent reviewer should not read first.
#[rustfmt::skip]
pub(crate) const REASONING: Cues = Cues {
    spaced: &[
        "because", "cause", "i think", "i believe", "i suspect", "i recommend", "the reason",
        "the problem", "the issue", "likely", "probably", "should be", "i plan",
    ],
    unspaced: &["因为", "原因", "我认为", "建议", "と思い", "때문", "원인"],
};

/// A cause is found, or an option is chosen or ruled out.
#[rustfmt::skip]
pub(crate) const VERDICT: Cues = Cues {
    spaced: &[
        "root cause", "caused by", "turns out", "rejected", "ruled out", "refuted", "reverted",
        "rolled back", "decided", "decision", "recommendation", "wont work", "didnt work",
        "dead end", "flaky", "unrelated", "pre existing", "deliberate", "never", "must not",
    ],
    unspaced: &[
        "根本原因", "原因是", "决定", "放弃", "原因は", "採用", "見送", "却下", "원인은", "결정",
    ],
};

/// A report of work in progress, which the next message outdates.
#[rustfmt::skip]
pub(crate) const UNDER_WAY: Cues = Cues {
    spaced: &[
        "still running", "still active", "still working", "still waiting", "still building",
        "still executing", "still in progress", "still pending", "is now running", "are now running",
        "is active", "is idle", "is waiting", "is working on", "is reading", "is currently",
        "running in parallel", "running in the background", "ill wait", "waiting for", "waiting on",
    ],
    unspaced: &["仍在运行", "正在", "実行中", "待っています", "실행 중"],
};

/// Openings of the same.
pub(crate) const STILL: Cues =
    Cues { spaced: &["still", "starting", "kicking off", "spawning", "launching"], unspaced: &[] };
