//! What the text of a tool's result says about how the call ended.
//!
//! Most agents report "success" for any command that ran, and put the rest in prose.

use crate::Exit;
use crate::step::{Outcome, Reply};

/// Openings of a result that mean that the user said no.
const REFUSALS: &[&str] = &[
    "The user rejected",
    "The user denied this operation",
    "The user doesn't want to",
    "The user chose to skip",
    "The user dismissed this question",
    "User denied execution",
    "User did not allow tool call",
    "User declined to answer",
    "User dismissed ask_user",
    "Plan rejected",
    "Plan execution was not approved",
];
/// What stands before the user's own words in a refusal.
const FEEDBACK: &[&str] = &["following feedback:", "User feedback:", "the user said:"];
/// Openings of a result that mean that the harness did not run the call.
const NOT_RUN: &[&str] = &[
    "The user has specified a rule",
    "Tool execution denied by policy",
    "Tool execution blocked",
    "Permission denied and could not request",
    "Permission to run this tool was denied",
    "Skipping tool",
    "Skipped due to queued user message",
    "<tool_use_error>",
];

/// The reply for a call that never ran, if the text says so.
pub(crate) fn prevented(text: &str) -> Option<Reply> {
    let text = text.trim_start().trim_start_matches("Error: ");
    let text = text.trim_start_matches("[Operation Cancelled] ").trim_start_matches("Reason: ");
    let opens_with = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
    if opens_with(NOT_RUN) {
        return Some(Reply::new("", Outcome::NotRun));
    }
    opens_with(REFUSALS).then(|| {
        let feedback = FEEDBACK.iter().find_map(|mark| text.split_once(mark));
        let feedback = feedback.map_or("", |split| split.1).trim();
        let end = feedback.find("\n\nThe plan is stored at").unwrap_or(feedback.len());
        let feedback = crate::injected::element(feedback, "feedback").unwrap_or(&feedback[..end]);
        Reply::new(feedback, Outcome::Refused)
    })
}

/// The user's answers, each with its question. Questions that they skipped are left out.
pub(crate) fn answered(answers: impl IntoIterator<Item = (String, String)>) -> Reply {
    let given = answers.into_iter().filter(|(_, answer)| !answer.trim().is_empty());
    Reply::new("", Outcome::Answered(given.collect()))
}

/// How a call ended, for a source that flags failures and has no exit codes.
pub(crate) fn flagged(is_error: bool) -> Exit {
    if is_error { Exit::Failed } else { Exit::Code(0) }
}
