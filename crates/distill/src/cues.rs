//! Words that hint at what a sentence does. Structure decides what is true; these only rank and
//! label, so a session in another language loses little.

mod agent;
mod user;

pub(crate) use agent::*;
pub(crate) use user::*;

use crate::{prose, words};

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

/// Whether a text is one question, with or without its mark.
pub(crate) fn only_asks(text: &str) -> bool {
    let folded = Folded::new(text);
    prose::sentences(text).nth(1).is_none()
        && (is_question(text) || folded.opens_with(&INQUIRY) || folded.opens_with(&WONDERING))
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

/// Phrases that hold a rule word and are no rule.
#[rustfmt::skip]
const NO_RULE: [&str; 8] = [
    " dont think ", " dont know ", " dont see ", " dont understand ", " dont get ", " no idea ",
    " should be good ", " keep going ",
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
