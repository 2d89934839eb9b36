//! The five steps that end a handoff.

use crate::{By, Field, Kind, Mode, Packet, Status};

/// A typed objective and next action appear word for word. Distilled ones are pointed to.
pub(crate) fn steps(packet: &Packet) -> [String; 5] {
    let objective = match typed(packet, Field::Objective) {
        Some(text) => format!("Take in the objective: {text}"),
        None => "Take in the Objective.".to_owned(),
    };
    let next = match typed(packet, Field::NextAction) {
        Some(text) => format!("Take the next action: {text}"),
        None => next_action(packet).to_owned(),
    };
    [
        objective,
        inspect(packet).to_owned(),
        decisions(packet).to_owned(),
        blocker(packet).to_owned(),
        next,
    ]
}

fn typed(packet: &Packet, field: Field) -> Option<&str> {
    let mut typed = packet.field(field).filter(|item| item.is_typed() && item.kind != Kind::Note);
    typed.next().map(|item| item.text.as_str())
}

fn inspect(packet: &Packet) -> &'static str {
    let has_files = packet.field(Field::Files).next().is_some();
    match packet.mode {
        Mode::Design => "Test the assumptions above rather than trust these notes.",
        Mode::Review => {
            "Inspect the repository and the changes, run the tests and confirm the environment \
             variables; do not trust these notes."
        }
        Mode::Handoff if has_files => {
            "Inspect the repository and the listed files, run the tests and confirm the \
             environment variables rather than trust these notes."
        }
        Mode::Handoff => {
            "Inspect the repository, run the tests and confirm the environment variables rather \
             than trust these notes."
        }
    }
}

fn decisions(packet: &Packet) -> &'static str {
    let mut decisions = packet.field(Field::Decisions).peekable();
    if decisions.peek().is_none() {
        "No decisions are listed; keep to the project's own rules."
    } else if packet.mode == Mode::Review {
        "Judge the work against the Decisions."
    } else if decisions.any(|item| item.by == By::User) {
        "Keep to the Decisions: rules still bind, but do not redo past requests."
    } else {
        "Keep to the Decisions."
    }
}

fn blocker(packet: &Packet) -> &'static str {
    let mut blockers = packet.field(Field::Blocker).peekable();
    if blockers.peek().is_none() {
        "No blocker is recorded."
    } else if packet.mode == Mode::Review {
        "Weigh the Blocker in your verdict."
    } else if blockers.all(|item| item.kind == Kind::Question) {
        "Get the user's answer to the question under Blocker."
    } else {
        "Deal with the Blocker, which is unresolved."
    }
}

fn next_action(packet: &Packet) -> &'static str {
    let is_open = |item: &crate::Item| item.status == Some(Status::Open) || item.by == By::Author;
    if packet.mode == Mode::Review {
        "Report your own findings, most serious first. Change nothing."
    } else if packet.has_open(Kind::Request) {
        "Finish the open request under Next action."
    } else if packet.field(Field::NextAction).any(is_open) {
        "Confirm the Next action with the user, then take it."
    } else {
        "No request is open: ask the user what comes next."
    }
}
