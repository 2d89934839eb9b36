//! Words that hint at what a sentence does. Structure decides what is true; these only rank and
//! label, so a session in another language loses little.

use crate::words;

/// Text prepared for matching: lower case, with a single space around each word.
pub(crate) struct Folded(String);

impl Folded {
    pub(crate) fn new(text: &str) -> Folded {
        let mut folded = String::with_capacity(text.len() + 2);
        folded.push(' ');
        for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
            if c.is_ascii_alphanumeric() {
                folded.push(c.to_ascii_lowercase());
            } else if c.is_alphanumeric() {
                folded.extend(c.to_lowercase());
            } else if !folded.ends_with(' ') {
                folded.push(' ');
            }
        }
        if !folded.ends_with(' ') {
            folded.push(' ');
        }
        Folded(folded)
    }

    pub(crate) fn has(&self, cues: &Cues) -> bool {
        let starts = memchr::memchr_iter(b' ', self.0.as_bytes()).map(|at| &self.0[at + 1..]);
        starts.into_iter().any(|rest| cues.opens(rest))
            || (!self.0.is_ascii() && cues.unspaced.iter().any(|cue| self.0.contains(cue)))
    }

    pub(crate) fn opens_with(&self, cues: &Cues) -> bool {
        let text = &self.0[1..];
        cues.opens(text) || cues.unspaced.iter().any(|cue| text.starts_with(cue))
    }

    /// Whether the text holds nothing but these cues and polite noise.
    pub(crate) fn is_only(&self, cues: &Cues) -> bool {
        if self.0.len() > 120 {
            return false;
        }
        let mut rest = self.0.clone();
        for list in [cues, &POLITE] {
            list.spaced.iter().for_each(|cue| rest = rest.replace(&format!(" {cue} "), " "));
            list.unspaced.iter().for_each(|cue| rest = rest.replace(cue, " "));
        }
        rest.trim().is_empty() && self.has(cues)
    }
}

/// Phrases in scripts with spaces, which match whole words, and in scripts without.
pub(crate) struct Cues {
    spaced: &'static [&'static str],
    unspaced: &'static [&'static str],
}

impl Cues {
    fn opens(&self, text: &str) -> bool {
        let first = text.as_bytes().first();
        let is_opening = |cue: &&str| {
            cue.as_bytes().first() == first
                && text.strip_prefix(*cue).is_some_and(|rest| rest.starts_with(' '))
        };
        self.spaced.iter().any(is_opening)
    }
}

/// A question, in any script.
pub(crate) fn is_question(text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '?' | '？'));
    text.ends_with(['?', '？', '吗', '呢'])
        || text.ends_with("ますか")
        || text.ends_with("ですか")
        || text.ends_with("ょうか")
}

/// Whether a nudge asks for more, and does not just report that the agent may go on.
pub(crate) fn asks_for_more(text: &str) -> bool {
    Folded::new(text).has(&CONTINUE)
}

/// "continue", and its like: a push, not a request.
pub(crate) fn is_nudge(text: &str) -> bool {
    text.len() < 100
        && words::breadth(text) < 80
        && [&CONTINUE, &DONE].iter().any(|cues| Folded::new(text).is_only(cues))
}

const POLITE: Cues = Cues {
    spaced: &[
        "ok", "okay", "please", "pls", "now", "just", "then", "thanks", "sorry", "can", "we",
        "you", "lets", "from", "with", "the", "work", "working", "task", "it", "again",
    ],
    unspaced: &["ください", "下さい", "请", "吧", "주세요", "줘"],
};

pub(crate) const CONTINUE: Cues = Cues {
    spaced: &[
        "where you left off",
        "where we left off",
        "continue",
        "go on",
        "carry on",
        "keep going",
        "resume",
        "proceed",
        "try again",
        "retry",
        "continua",
        "continúa",
        "continuer",
        "weiter",
        "продолжай",
    ],
    unspaced: &["继续", "繼續", "続けて", "続き", "続行", "계속해", "계속"],
};

/// Openings of a reply that leans on what the agent has just offered.
pub(crate) const ASSENT: Cues = Cues {
    spaced: &[
        "yes",
        "y",
        "yeah",
        "yep",
        "yup",
        "ok",
        "okay",
        "sure",
        "go",
        "do it",
        "do that",
        "do both",
        "lets do",
        "lets go",
        "sounds good",
        "looks good",
        "lgtm",
        "agreed",
        "i agree",
        "i am good with",
        "im good with",
        "approved",
        "proceed",
        "option",
        "both",
        "all of",
        "please do",
        "make it so",
        "implement the plan",
        "implement it",
        "implement this",
        "fix it",
        "fix them",
        "fix all",
        "apply",
        "the first",
        "the second",
        "the latter",
        "the former",
        "ja",
        "oui",
        "sí",
        "si",
        "sim",
        "да",
    ],
    unspaced: &[
        "可以",
        "好",
        "是",
        "对",
        "行",
        "嗯",
        "同意",
        "按",
        "方案",
        "はい",
        "お願い",
        "うん",
        "それで",
        "네",
        "예",
        "응",
        "좋아",
        "진행",
    ],
};

/// Openings of a correction.
pub(crate) const DISSENT: Cues = Cues {
    spaced: &[
        "no",
        "nope",
        "nah",
        "not",
        "dont",
        "do not",
        "wait",
        "actually",
        "stop",
        "instead",
        "but",
        "never mind",
        "nevermind",
        "scratch that",
        "wrong",
        "rather",
        "nein",
        "non",
        "нет",
    ],
    unspaced: &[
        "不",
        "别",
        "等",
        "其实",
        "实际上",
        "いや",
        "いいえ",
        "違",
        "やっぱ",
        "아니",
        "잠깐",
    ],
};

/// Openings with which the user takes back their previous message.
pub(crate) const WITHDRAWAL: Cues = Cues {
    spaced: &[
        "never mind",
        "nevermind",
        "nvm",
        "scratch that",
        "ignore that",
        "forget that",
        "cancel that",
        "disregard that",
    ],
    unspaced: &["算了", "今のなし", "방금 건 취소"],
};

const RULE: Cues = Cues {
    spaced: &[
        "dont",
        "do not",
        "never",
        "always",
        "must",
        "should",
        "shouldnt",
        "only",
        "instead",
        "no",
        "avoid",
        "prefer",
        "keep",
        "leave",
        "make sure",
        "ensure",
        "without",
        "rather",
        "use",
        "remember",
        "constraint",
        "rule",
        "from now on",
        "needs to",
        "has to",
        "separate",
        "roll back",
        "revert",
        "undo",
        "skip",
        "not good enough",
        "before",
        "until",
    ],
    unspaced: &[
        "不要",
        "不用",
        "不能",
        "不需要",
        "没有必要",
        "必须",
        "应该",
        "只",
        "别",
        "保持",
        "改成",
        "统一",
        "ないで",
        "禁止",
        "必ず",
        "だけ",
        "のみ",
        "べき",
        "ではなく",
        "じゃなく",
        "ように",
        "하지 마",
        "말고",
        "반드시",
        "항상",
        "금지",
        "절대",
    ],
};

/// Phrases that hold a rule word and are no rule.
const NO_RULE: [&str; 8] = [
    " dont think ",
    " dont know ",
    " dont see ",
    " dont understand ",
    " dont get ",
    " no idea ",
    " should be good ",
    " keep going ",
];

/// Whether the user's sentence reads as a rule or a correction.
pub(crate) fn is_rule(text: &str) -> bool {
    let mut folded = Folded::new(text);
    for phrase in NO_RULE
        .iter()
        .filter(|phrase| text.len() < 2000 && folded.0.contains(*phrase))
        .collect::<Vec<_>>()
    {
        folded.0 = folded.0.replace(phrase, " ");
    }
    folded.has(&RULE) || text.contains(", not ")
}

/// The user has done what the agent asked of them, such as logging in.
const DONE: Cues = Cues {
    spaced: &[
        "i am",
        "im",
        "i have",
        "ive",
        "i did",
        "i",
        "done",
        "logged in",
        "signed in",
        "restarted",
        "installed",
        "ready",
    ],
    unspaced: &["好了", "完成了", "しました", "できました", "했어"],
};

/// Openings of a question that is really a request.
pub(crate) const POLITE_REQUEST: Cues = Cues {
    spaced: &[
        "can you",
        "could you",
        "would you",
        "will you",
        "can we",
        "could we",
        "please",
        "lets",
        "i want",
        "i need",
        "id like",
        "we need",
    ],
    unspaced: &["帮我", "请", "能不能", "可以帮", "ください", "くれ", "もらえ", "주세요", "줄래"],
};

/// The user says that the fix did not work.
pub(crate) const STILL_BROKEN: Cues = Cues {
    spaced: &[
        "still broken",
        "still fails",
        "still failing",
        "still not working",
        "still doesnt work",
        "still happens",
        "still crashes",
        "still getting",
        "still the same",
        "didnt work",
        "did not work",
        "didnt fix",
        "didnt help",
        "same error",
        "same problem",
        "same issue",
        "not fixed",
    ],
    unspaced: &[
        "还是不行",
        "还是报错",
        "还是失败",
        "仍然报错",
        "没有解决",
        "直ってない",
        "直っていません",
        "まだエラー",
        "同じエラー",
        "여전히 안",
        "아직도 안",
        "같은 에러",
    ],
};

/// The agent gives up an approach.
pub(crate) const ABANDONED: Cues = Cues {
    spaced: &[
        "i reverted",
        "ive reverted",
        "i rolled back",
        "didnt help",
        "did not help",
        "didnt fix",
        "did not fix",
        "dead end",
        "red herring",
        "i was wrong",
        "made no difference",
    ],
    unspaced: &["没有效果", "已回滚", "元に戻しました", "効果がありません", "되돌렸습니다"],
};

/// A cause, a choice, a warning or something left to do.
pub(crate) const INSIGHT: Cues = Cues {
    spaced: &[
        "because",
        "cause",
        "caused",
        "causes",
        "the issue",
        "the problem",
        "the bug",
        "the fix",
        "the reason",
        "turns out",
        "found",
        "instead",
        "rather than",
        "so",
        "but",
        "not",
        "doesnt",
        "isnt",
        "cannot",
        "cant",
        "wont",
        "never",
        "fails",
        "failed",
        "failing",
        "flaky",
        "unrelated",
        "pre existing",
        "mismatch",
        "missing",
        "stale",
        "reverted",
        "rolled back",
        "decided",
        "decision",
        "recommend",
        "deliberate",
        "intentionally",
        "workaround",
        "still",
        "remaining",
        "remains",
        "left",
        "next",
        "not yet",
        "pending",
        "blocked",
        "caveat",
        "note",
        "needs",
        "uncommitted",
        "untested",
    ],
    unspaced: &[
        "因为",
        "原因",
        "导致",
        "问题",
        "发现",
        "但",
        "而不是",
        "失败",
        "尚未",
        "下一步",
        "建议",
        "注意",
        "ため",
        "問題",
        "判明",
        "代わり",
        "失敗",
        "残",
        "未",
        "때문",
        "원인",
        "문제",
        "대신",
        "실패",
        "아직",
    ],
};

/// Openings of a sentence that only announces the next tool call.
pub(crate) const FILLER: Cues = Cues {
    spaced: &[
        "let me",
        "lets",
        "now let me",
        "now lets",
        "first let me",
        "but first let me",
        "now i need",
        "i need to check",
        "let us",
        "good let me",
        "ok let me",
        "actually let me",
        "wait let me",
        "so let me",
        "and let me",
        "but let me",
        "now add",
        "now update",
        "now fix",
        "now run",
        "now check",
        "now for",
        "now the",
        "checking",
        "running",
        "looking",
        "reading",
        "waiting",
        "let me know",
    ],
    unspaced: &["让我", "我先", "我来", "まず", "確認します", "먼저"],
};

/// Openings of a sentence that says what the agent means to do.
pub(crate) const INTENT: Cues = Cues {
    spaced: &[
        "ill",
        "i will",
        "im",
        "i am",
        "now ill",
        "now im",
        "next ill",
        "next im",
        "then ill",
        "i need to",
        "i want to",
        "now",
        "first ill",
    ],
    unspaced: &["我将", "我会", "我准备", "接下来", "随后", "次に", "이제"],
};

/// Openings of a sentence that cannot stand without the one before it.
pub(crate) const DEPENDENT: Cues = Cues {
    spaced: &[
        "this",
        "that",
        "thats",
        "these",
        "those",
        "it",
        "its",
        "they",
        "theyre",
        "so",
        "but",
        "which",
        "then",
        "otherwise",
        "however",
        "instead",
        "both",
        "either",
        "or",
        "and",
        "same",
    ],
    unspaced: &[
        "这",
        "它",
        "因此",
        "所以",
        "但",
        "これ",
        "それ",
        "その",
        "この",
        "しかし",
        "이것",
        "그래서",
        "하지만",
    ],
};

/// The agent offers to do something, without a question mark.
pub(crate) const OFFER: Cues = Cues {
    spaced: &[
        "want me to",
        "if you want",
        "if youd like",
        "if you like",
        "shall i",
        "should i",
        "say the word",
        "i can",
        "your call",
        "i recommend",
        "my recommendation",
    ],
    unspaced: &[
        "如果你",
        "是否",
        "要我",
        "需要我",
        "我可以",
        "我准备",
        "ましょうか",
        "よければ",
        "할까요",
    ],
};

pub(crate) const HANDOFF: Cues = Cues {
    spaced: &[
        "handoff",
        "hand off",
        "hand this off",
        "hand over",
        "hand this over",
        "hand it off",
        "handover",
        "passdown",
        "badger",
    ],
    unspaced: &["交接", "引き継", "인수인계"],
};

/// Filler wherever it stands in a sentence.
pub(crate) const LET_ME: Cues = Cues { spaced: &["let me"], unspaced: &["让我"] };

/// The agent argues or judges, which an independent reviewer should not read first.
pub(crate) const REASONING: Cues = Cues {
    spaced: &[
        "because",
        "cause",
        "i think",
        "i believe",
        "i suspect",
        "i recommend",
        "the reason",
        "the problem",
        "the issue",
        "likely",
        "probably",
        "should be",
        "i plan",
    ],
    unspaced: &["因为", "原因", "我认为", "建议", "と思い", "때문", "원인"],
};

/// The user takes something back.
pub(crate) const UNDO: Cues = Cues {
    spaced: &[
        "undo",
        "revert",
        "roll back",
        "go back",
        "restore",
        "had before",
        "changed my mind",
        "second thought",
        "instead",
        "after all",
    ],
    unspaced: &["撤销", "改回", "恢复", "回滚", "戻して", "やめ", "되돌"],
};

/// The user asks for finished work to be shipped or tidied away, which is no new task.
pub(crate) const SHIP: Cues = Cues {
    spaced: &["commit", "push", "merged", "merge it", "clean up", "cleanup"],
    unspaced: &["提交", "推送", "コミット", "プッシュ", "커밋"],
};

/// A cause is found, or an option is chosen or ruled out.
pub(crate) const VERDICT: Cues = Cues {
    spaced: &[
        "root cause",
        "caused by",
        "turns out",
        "rejected",
        "ruled out",
        "refuted",
        "reverted",
        "rolled back",
        "decided",
        "decision",
        "recommendation",
        "wont work",
        "didnt work",
        "dead end",
        "flaky",
        "unrelated",
        "pre existing",
        "deliberate",
        "never",
        "must not",
    ],
    unspaced: &[
        "根本原因",
        "原因是",
        "决定",
        "放弃",
        "原因は",
        "採用",
        "見送",
        "却下",
        "원인은",
        "결정",
    ],
};

/// Openings that answer an offer, however much follows them.
pub(crate) const YES: Cues = Cues {
    spaced: &["yes", "yeah", "yep", "sure"],
    unspaced: &["可以", "好的", "はい", "네"],
};
