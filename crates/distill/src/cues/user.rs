//! Cues in the user's messages.

use super::Cues;

pub(super) const POLITE: Cues = Cues {
    spaced: &[
        "ok", "okay", "please", "pls", "now", "just", "then", "thanks", "sorry", "can", "we",
        "you", "lets", "from", "with", "the", "work", "working", "task", "it", "again",
    ],
    unspaced: &["ください", "下さい", "请", "吧", "주세요", "줘"],
};

#[rustfmt::skip]
pub(crate) const CONTINUE: Cues = Cues {
    spaced: &[
        "where you left off", "where we left off", "continue", "go on", "carry on", "keep going",
        "resume", "proceed", "try again", "retry", "continua", "continúa", "continuer", "weiter",
        "продолжай",
    ],
    unspaced: &["继续", "繼續", "続けて", "続き", "続行", "계속해", "계속"],
};

/// Openings of a reply that leans on what the agent has just offered.
#[rustfmt::skip]
pub(crate) const ASSENT: Cues = Cues {
    spaced: &[
        "yes", "y", "yeah", "yep", "yup", "ok", "okay", "sure", "go", "do it", "do that",
        "do both", "lets do", "lets go", "sounds good", "looks good", "lgtm", "agreed", "i agree",
        "i am good with", "im good with", "approved", "proceed", "option", "both", "all of",
        "please do", "make it so", "implement the plan", "implement it", "implement this",
        "fix it", "fix them", "fix all", "apply", "the first", "the second", "the latter",
        "the former", "ja", "oui", "sí", "si", "sim", "да",
    ],
    unspaced: &[
        "可以", "好", "是", "对", "行", "嗯", "同意", "按", "方案", "はい", "お願い", "うん",
        "それで", "네", "예", "응", "좋아", "진행",
    ],
};

/// Openings of a correction.
#[rustfmt::skip]
pub(crate) const DISSENT: Cues = Cues {
    spaced: &[
        "no", "nope", "nah", "not", "dont", "do not", "wait", "actually", "stop", "instead", "but",
        "never mind", "nevermind", "scratch that", "wrong", "rather", "nein", "non", "нет",
    ],
    unspaced: &[
        "不", "别", "等", "其实", "实际上", "いや", "いいえ", "違", "やっぱ", "아니", "잠깐",
    ],
};

/// Openings with which the user takes back their previous message.
#[rustfmt::skip]
pub(crate) const WITHDRAWAL: Cues = Cues {
    spaced: &[
        "never mind", "nevermind", "nvm", "scratch that", "ignore that", "forget that",
        "cancel that", "disregard that",
    ],
    unspaced: &["算了", "今のなし", "방금 건 취소"],
};

#[rustfmt::skip]
pub(super) const RULE: Cues = Cues {
    spaced: &[
        "dont", "do not", "never", "always", "must", "should", "shouldnt", "only", "instead", "no",
        "avoid", "prefer", "keep", "leave", "make sure", "ensure", "without", "rather", "use", "ignore",
        "remember", "constraint", "rule", "from now on", "needs to", "has to", "separate",
        "roll back", "revert", "undo", "skip", "not good enough", "before", "until",
    ],
    unspaced: &[
        "不要", "不用", "不能", "不需要", "没有必要", "必须", "应该", "只", "别", "保持", "改成",
        "统一", "ないで", "禁止", "必ず", "だけ", "のみ", "べき", "ではなく", "じゃなく", "ように",
        "하지 마", "말고", "반드시", "항상", "금지", "절대",
    ],
};

/// The user has done what the agent asked of them, such as logging in.
#[rustfmt::skip]
pub(super) const DONE: Cues = Cues {
    spaced: &[
        "i am", "im", "i have", "ive", "i did", "i", "done", "logged in", "signed in", "restarted",
        "installed", "ready",
    ],
    unspaced: &["好了", "完成了", "しました", "できました", "했어"],
};

/// Openings of a question that is really a request.
#[rustfmt::skip]
pub(crate) const POLITE_REQUEST: Cues = Cues {
    spaced: &[
        "can you", "could you", "would you", "will you", "can we", "could we", "please", "lets",
        "i want", "i need", "id like", "we need",
    ],
    unspaced: &["帮我", "请", "能不能", "可以帮", "ください", "くれ", "もらえ", "주세요", "줄래"],
};

/// The user says that the fix did not work.
#[rustfmt::skip]
pub(crate) const STILL_BROKEN: Cues = Cues {
    spaced: &[
        "still broken", "still fails", "still failing", "still not working", "still doesnt work",
        "still happens", "still crashes", "still getting", "still the same", "didnt work",
        "did not work", "didnt fix", "didnt help", "same error", "same problem", "same issue",
        "not fixed",
    ],
    unspaced: &[
        "还是不行", "还是报错", "还是失败", "仍然报错", "没有解决", "直ってない", "直っていません",
        "まだエラー", "同じエラー", "여전히 안", "아직도 안", "같은 에러",
    ],
};

#[rustfmt::skip]
pub(crate) const HANDOFF: Cues = Cues {
    spaced: &[
        "handoff", "hand off", "hand this off", "hand over", "hand this over", "hand it off",
        "handover", "passdown", "badger",
    ],
    unspaced: &["交接", "引き継", "인수인계"],
};

/// The user takes something back.
#[rustfmt::skip]
pub(crate) const UNDO: Cues = Cues {
    spaced: &[
        "undo", "revert", "roll back", "go back", "restore", "had before", "changed my mind",
        "second thought", "instead", "after all",
    ],
    unspaced: &["撤销", "改回", "恢复", "回滚", "戻して", "やめ", "되돌"],
};

/// The user asks for finished work to be shipped or tidied away, which is no new task.
pub(crate) const SHIP: Cues = Cues {
    spaced: &["commit", "push", "merged", "merge it", "clean up", "cleanup"],
    unspaced: &["提交", "推送", "コミット", "プッシュ", "커밋"],
};

/// Openings that answer an offer, however much follows them.
pub(crate) const YES: Cues = Cues {
    spaced: &["yes", "yeah", "yep", "sure"],
    unspaced: &["可以", "好的", "はい", "네"],
};

/// The user's previous message was not meant for this session at all.
#[rustfmt::skip]
pub(crate) const MISSENT: Cues = Cues {
    spaced: &[
        "wrong chat", "wrong window", "wrong session", "wrong terminal", "ignore last message",
        "ignore my last message", "ignore the last message", "ignore previous message",
    ],
    unspaced: &["发错了", "誤爆", "잘못 보냈"],
};

/// Rule words that speak of the future as well as of the task in hand.
#[rustfmt::skip]
pub(crate) const STANDING: Cues = Cues {
    spaced: &[
        "dont", "do not", "never", "always", "must", "no", "only", "avoid", "from now on",
        "remember", "constraint", "rule", "instead", "leave", "not good enough",
    ],
    unspaced: &[
        "不要", "不能", "必须", "别", "禁止", "ないで", "必ず", "하지 마", "반드시", "항상",
        "금지", "절대",
    ],
};

/// Openings of a question, which people often type without its mark.
#[rustfmt::skip]
pub(crate) const INQUIRY: Cues = Cues {
    spaced: &[
        "what", "whats", "why", "how", "where", "which", "who", "is", "are", "does", "did",
        "do you",
    ],
    unspaced: &["为什么", "什么", "なぜ", "どこ", "왜"],
};

/// The user wonders aloud, which is no rule although it has a rule's word.
pub(crate) const WONDERING: Cues = Cues {
    spaced: &["should we", "should i", "shouldnt we", "do we", "dont we", "dont you", "wonder"],
    unspaced: &[],
};
