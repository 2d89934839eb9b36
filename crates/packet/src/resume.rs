//! The five steps that end a handoff.

use crate::{By, Field, Kind, Mode, Packet};

/// A typed objective and next action appear word for word. Distilled ones are pointed to.
pub(crate) fn steps(packet: &Packet) -> [String; 5] {
    if is_free_form(packet) {
        let steps = [
            "Take in the text above.",
            inspect(packet),
            "Keep to its decisions.",
            "Deal with any blocker that it names.",
            "Take the next action that it names.",
        ];
        return steps.map(str::to_owned);
    }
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

/// Someone else's frame has no fields, so nothing can be said about what it lacks.
fn is_free_form(packet: &Packet) -> bool {
    matches!(&packet.items[..], [item] if (item.by, item.kind) == (By::Author, Kind::Message))
}

fn typed(packet: &Packet, field: Field) -> Option<&str> {
    let mut typed =
        packet.field(field).filter(|item| item.is_typed() && item.kind == field.typed_kind());
    typed.next().map(|item| item.text.as_str())
}

fn inspect(packet: &Packet) -> &'static str {
    if packet.mode == Mode::Design {
        "Test the assumptions above rather than trust these notes."
    } else if packet.field(Field::Files).next().is_some() {
        "Verify these notes: inspect the repository and the listed files, run the tests, confirm the environment variables."
    } else {
        "Verify these notes: inspect the repository, run the tests, confirm the environment variables."
    }
}

fn decisions(packet: &Packet) -> &'static str {
    let mut decisions = packet.field(Field::Decisions).peekable();
    if decisions.peek().is_none() {
        "No decisions are quoted here."
    } else if packet.mode == Mode::Review {
        "Judge the work against the Decisions."
    } else if decisions.any(|item| item.by == By::Agent) {
        "Keep to the user's Decisions."
    } else {
        "Keep to the Decisions."
    }
}

fn blocker(packet: &Packet) -> &'static str {
    let mut blockers = packet.field(Field::Blocker).peekable();
    if blockers.peek().is_none() {
        "No blocker is listed."
    } else if packet.mode == Mode::Review {
        "Weigh the Blocker in your verdict."
    } else if blockers.all(|item| item.kind == Kind::Question) {
        "Get the user's answer to the question under Blocker."
    } else {
        "Deal with the unresolved Blocker."
    }
}

fn next_action(packet: &Packet) -> &'static str {
    if packet.mode == Mode::Review {
        "Report your own findings, most serious first. Change nothing."
    } else if packet.field(Field::NextAction).any(|item| item.kind == Kind::Decision) {
        "The plan is not approved: ask the user before carrying it out."
    } else if has_begun(packet) {
        "Finish the open request; the Transcript shows how far it got."
    } else if packet.has_open(Kind::Request) {
        "Finish the open request."
    } else if packet.field(Field::NextAction).any(|item| item.kind == Kind::Note) {
        "Take the Next action."
    } else if packet.field(Field::NextAction).next().is_some() {
        "Confirm the Next action with the user, then take it."
    } else {
        "No request is open: ask the user what comes next."
    }
}

/// Whether the agent spoke after the open request, which is then partly done.
fn has_begun(packet: &Packet) -> bool {
    let asked = packet.field(Field::NextAction).find(|item| item.kind == Kind::Request);
    asked.is_some_and(|asked| {
        packet.field(Field::Transcript).any(|said| asked.linked.is_some() || said.line > asked.line)
    })
}
