//! What each mode leaves out of a handoff, and what it adds.

use passdown_packet::{By, Field, Item, Kind, Mode, Status, counted};
use passdown_sessions::{Event, What};

use crate::files::Edits;
use crate::passage::{Passage, Worth};
use crate::weights;

const BUSIEST_FILES: usize = 3;

/// `design` if no tool touched a repository.
pub(crate) fn default_for(events: &[Event]) -> Mode {
    let touches = |event: &Event| {
        matches!(
            event.what,
            What::Command(_) | What::Edit { .. } | What::RewoundEdit(_) | What::Read { .. }
        )
    };
    if events.iter().any(touches) { Mode::Handoff } else { Mode::Design }
}

pub(crate) fn apply(mode: Mode, passages: &mut Vec<Passage>, edits: &Edits) {
    match mode {
        Mode::Handoff => {}
        Mode::Design => passages
            .retain(|passage| passage.item.by != By::Tool || passage.item.kind == Kind::Refusal),
        Mode::Review => review(passages, edits),
    }
}

/// A reviewer gets what was asked and what was done, and none of the reasoning that could lead them.
fn review(passages: &mut Vec<Passage>, edits: &Edits) {
    let objective = passages
        .iter()
        .find(|passage| {
            passage.item.field == Field::Objective && passage.item.kind == Kind::Request
        })
        .map(|passage| passage.order);
    let is_finished = !passages.iter().any(|passage| {
        passage.item.kind == Kind::Request && passage.item.status == Some(Status::Open)
    });
    passages.retain_mut(|passage| {
        let item = &mut passage.item;
        match (item.field, item.kind, item.by) {
            (_, _, By::Author) => {}
            (Field::NextAction, Kind::Request, _) if Some(passage.order) != objective => {
                item.field = Field::Objective
            }
            (Field::Transcript, Kind::Request, _) => item.field = Field::Decisions,
            (Field::Transcript, _, By::Agent) if is_finished => {
                (item.field, item.kind) = (Field::Completed, Kind::Work)
            }
            (Field::NextAction | Field::Transcript, ..) | (_, Kind::Todo | Kind::Question, _) => {
                return false;
            }
            (Field::Decisions, kind, By::Agent) => return kind == Kind::Decision,
            _ => {}
        }
        true
    });
    // The agent's reports say what was implemented. Their reasons stay out.
    for piece in passages
        .iter_mut()
        .filter(|passage| passage.item.by == By::Agent)
        .flat_map(|passage| &mut passage.pieces)
    {
        if crate::cues::Folded::new(&piece.sentence.text).has(&crate::cues::REASONING)
            && piece.worth != Worth::Fixed(weights::ESSENTIAL)
        {
            piece.worth = Worth::Words(0.0);
        }
    }
    let points = points_to_look_at(passages, edits, is_finished);
    passages.extend(points.into_iter().map(|text| {
        Passage::remark(Item::new(Field::NextAction, Kind::Note, By::Tool, text), weights::BLOCKER)
    }));
}

fn points_to_look_at(passages: &[Passage], edits: &Edits, is_finished: bool) -> Vec<String> {
    let mut points = vec![
        "Find the changes with `git status` and `git log -p`. Review whether they do what was asked, within the user's instructions."
            .to_owned(),
    ];
    if !is_finished {
        points.push("The last request was not finished: expect partial work.".to_owned());
    }
    let files = edits.most_edited();
    let last_check = passages
        .iter()
        .filter(|passage| passage.item.kind == Kind::Check)
        .max_by_key(|passage| passage.order);
    match last_check.map(|check| (check.item.status, check.item.stale)) {
        None if !files.is_empty() => {
            points.push("No check was seen to run on these changes.".to_owned())
        }
        Some((Some(Status::Fail), _)) => {
            points.push("Find out whether the code or the failing check is wrong.".to_owned())
        }
        Some((_, Some(true))) => points.push(
            "The last edits came after the last check, so nothing has verified them.".to_owned(),
        ),
        _ => {}
    }
    let busiest = files.iter().take(BUSIEST_FILES).filter(|(_, count)| *count > 2);
    let busiest: Vec<String> =
        busiest.map(|(path, count)| format!("{path} ({})", counted(*count, "edit"))).collect();
    if !busiest.is_empty() {
        points.push(format!(
            "Look hardest where the work went back and forth: {}.",
            busiest.join(", ")
        ));
    }
    let is_test = |path: &str| path.contains("test") || path.contains("spec");
    if files.iter().any(|(path, _)| is_test(path)) {
        points.push("Tests were changed too: check that none was weakened to pass.".to_owned());
    }
    points
}
