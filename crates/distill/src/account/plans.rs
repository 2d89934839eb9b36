//! The agent's plans: those put to the user, its to-do list, and a summary that opens a session.

use std::borrow::Cow;

use passdown_packet::{By, Field, Item, Kind, Status};
use passdown_sessions::{Event, Todo, What};

use super::{Account, Intents};
use crate::cues::{self, Folded};
use crate::passage::{Passage, Piece, Worth};
use crate::{turns, weights};

const MOST_TODOS: usize = 100;
/// The later requests after which a list that nobody updated is taken to be abandoned.
const OUTDATING_REQUESTS: usize = 4;

impl Account<'_> {
    /// The newest plan. It is a decision only if the user approved it.
    pub(super) fn plan(&self, at: usize, text: &str, approved: bool) -> Option<Passage> {
        let events = self.conversation.events;
        let response = events[at + 1..].iter().find(|event| {
            matches!(event.what, What::Prompt { .. } | What::Refusal { feedback: Some(_), .. })
        });
        let agrees = |event: &Event| {
            turns::typed(event).is_some_and(|text| {
                turns::is_reply(&text) && Folded::new(&text).opens_with(&cues::ASSENT)
            })
        };
        let (field, kind) = match response {
            _ if approved && self.conversation.first_spoken() == Some(at) => return None,
            _ if approved || response.is_some_and(agrees) => (Field::Decisions, Kind::Decision),
            None => (Field::NextAction, Kind::Decision),
            Some(_) => return None,
        };
        let recency = self.writer.recency(at);
        let mut pieces = self.pieces(&from_title(text), weights::PLAN * recency, Intents::Pending);
        lead(&mut pieces, weights::FAILED_CHECK * recency);
        Some(self.passage(field, kind, at, pieces))
    }

    /// What a session that opens with a plan or a summary, and not with a request, is for.
    pub(crate) fn opening(&self, priority: f32) -> Vec<Passage> {
        let Some(at) = self.conversation.first_spoken() else { return Vec::new() };
        let weight = weights::PLAN * self.writer.recency(at).sqrt();
        let (kind, text, rest) = match &self.conversation.events[at].what {
            What::Proposal { text, approved: true } => (Kind::Decision, from_title(text), ""),
            What::Summary(text) => {
                let text = text.split_once("Primary Request and Intent").map_or_else(
                    || without_preamble(text),
                    |split| split.1.trim_start_matches([':', '*']),
                );
                let (intent, rest) = text.split_at(text.find("\n2. ").unwrap_or(text.len()));
                (Kind::Summary, Cow::Borrowed(intent), rest)
            }
            _ => return Vec::new(),
        };
        let mut pieces = self.pieces(&text, weight, Intents::Pending);
        lead(&mut pieces, priority);
        let order = if priority == weights::ESSENTIAL { at } else { usize::MAX };
        vec![
            Passage { order, ..self.passage(Field::Objective, kind, at, pieces) },
            self.passage(
                Field::Decisions,
                Kind::Summary,
                at,
                self.pieces(rest, weight, Intents::Past),
            ),
        ]
    }

    pub(crate) fn todos(&self, todos: &[Todo]) -> Vec<Passage> {
        let events = self.conversation.events;
        let index_of =
            |todo: &Todo| events.iter().rposition(|event| event.at == todo.at).unwrap_or(0);
        let (mut open, done): (Vec<&Todo>, Vec<&Todo>) = todos.iter().partition(|todo| !todo.done);
        // Agents often write a plan, carry it out and never tick it off.
        let updated = events.iter().rposition(|event| matches!(&event.what, What::Tool { action, .. } if action.contains("to-do"))).unwrap_or(0);
        let since = updated..events.len();
        let is_stale = self.edits.within(&since).nth(1).is_some();
        let was_finished = self
            .conversation
            .turns
            .iter()
            .any(|turn| turn.is_answered && turn.events.end > updated);
        let is_untouched = done.is_empty() && todos.iter().all(|todo| todo.at == todos[0].at);
        let requests_since =
            events[since].iter().filter(|event| matches!(event.what, What::Prompt { .. })).count();
        if is_stale && was_finished && (is_untouched || requests_since >= OUTDATING_REQUESTS) {
            open.clear();
        }
        let open = open.into_iter().zip(0u8..).take(MOST_TODOS).map(|(todo, place)| {
            (todo, place, Field::NextAction, Status::Open, weights::OPEN_TODO)
        });
        let done =
            done.into_iter().rev().zip(0u8..).take(MOST_TODOS / 10).map(|(todo, place)| {
                (todo, place, Field::Completed, Status::Done, weights::DONE_TODO)
            });
        let passages = open.chain(done.collect::<Vec<_>>().into_iter().rev()).map(
            |(todo, place, field, status, weight)| {
                let mut item = Item::new(
                    field,
                    Kind::Todo,
                    By::Agent,
                    passdown_packet::clip(&self.writer.clean(&todo.text), 200),
                );
                (item.status, item.stale) =
                    (Some(status), (is_stale && status == Status::Open).then_some(true));
                let at = index_of(todo);
                let priority = weight * self.writer.recency(at).sqrt()
                    / (1.0 + f32::from(place) * weights::LIST_DECAY / 2.0);
                Passage::fact(
                    item,
                    todo.at,
                    if status == Status::Open { usize::MAX } else { at },
                    priority,
                )
            },
        );
        passages.collect()
    }
}

/// Gives a fixed priority to the title of a plan and to its first real sentence.
fn lead(pieces: &mut [Piece], priority: f32) {
    let first_sentence =
        pieces.iter().position(|piece| !piece.sentence.text.ends_with([':', '：']));
    for (at, piece) in
        pieces.iter_mut().enumerate().filter(|(at, _)| *at == 0 || Some(*at) == first_sentence)
    {
        piece.worth = Worth::Fixed(priority);
        piece.sentence.needs = piece.sentence.needs.filter(|needed| *needed == 0 && at > 0);
    }
}

/// A plan from its title on. Its label says that it is a plan, so the title need not.
fn from_title(plan: &str) -> Cow<'_, str> {
    let title = ["# Plan: ", "# Implementation Plan: "].iter().find_map(|it| plan.strip_prefix(it));
    title.map_or(Cow::Borrowed(plan), |title| Cow::Owned(format!("# {title}")))
}

/// A harness introduces its summary with a paragraph of its own.
fn without_preamble(summary: &str) -> &str {
    let (first, rest) = summary.split_once('\n').unwrap_or((summary, ""));
    let is_preamble = ["This session is being continued", "Another language model"]
        .iter()
        .any(|opening| first.starts_with(opening));
    if is_preamble { rest } else { summary }
}
