//! A handoff of a handoff: the earlier one's items join this one's, each still its speaker's.

use passdown_packet::{By, Embedded, Field, Item, Kind, Packet, Source, Status};
use passdown_sessions::{Event, Position, What};

use crate::files::Edits;
use crate::passage::{Passage, Piece, Worth};
use crate::prose::{self, Sentence};
use crate::turns::Conversation;
use crate::weights;
use crate::writer::Writer;

/// How far into a session a handoff is looked for in files and command output.
const OPENING_EVENTS: usize = 40;
/// Each hop makes the agent's older words count for this much.
const HOP_AGEING: f32 = 0.7;

/// The handoff with which a session was started.
pub(crate) struct Inherited {
    pub(crate) packet: Packet,
    /// The event that carried it.
    pub(crate) index: usize,
    at: Position,
}

pub(crate) fn find(events: &[Event]) -> Option<Inherited> {
    let opening = events
        .iter()
        .enumerate()
        .take(OPENING_EVENTS)
        .take_while(|(_, event)| !matches!(event.what, What::Edit { .. }));
    opening.filter(|(_, event)| !event.delegated).find_map(|(index, event)| {
        // A handoff among a project's files or logs is only data, unless it was asked for by name.
        let names_handoff = |text: &str| {
            ["handoff", "passdown", "badger"].iter().any(|word| text.to_lowercase().contains(word))
        };
        let (text, at) = match &event.what {
            What::Prompt { text, .. } => (text, event.at),
            What::Read { path, text: Some(text) } if names_handoff(path) => (text, event.at),
            What::Command(command)
                if names_handoff(&command.script) && !command.script.contains("demo") =>
            {
                command.output.as_ref().map(|output| (&output.text, output.at))?
            }
            What::Tool { action, output: Some(output), .. } if names_handoff(action) => {
                (&output.text, output.at)
            }
            _ => return None,
        };
        let Embedded { packet, around, .. } = Embedded::find(text)?;
        let is_data = !matches!(event.what, What::Prompt { .. }) && around.len() > text.len() / 2;
        (!is_data).then_some(Inherited { packet, index, at })
    })
}

impl Inherited {
    /// Whether this session has left the earlier one's open request unfinished.
    fn is_still_open(&self, conversation: &Conversation<'_>, edits: &Edits) -> bool {
        let is_work = |at: usize| matches!(&conversation.events[at].what, What::Command(command) if !command.script.contains("passdown"));
        let mut finished = conversation
            .turns
            .iter()
            .filter(|turn| turn.is_answered && turn.events.end > self.index);
        !finished.any(|turn| {
            edits.within(&turn.events).next().is_some()
                || turn.events.clone().filter(|at| is_work(*at)).count() > 3
        })
    }

    /// `own` are this session's passages, which replace the earlier ones that they repeat.
    pub(crate) fn passages(
        &self,
        conversation: &Conversation<'_>,
        edits: &Edits,
        own: &[Passage],
        linked: &mut Vec<Source>,
        writer: &Writer<'_>,
    ) -> Vec<Passage> {
        let is_open = self.is_still_open(conversation, edits);
        let has_edits = edits.files_after(self.index) > 0;
        let has_moved_on = own.iter().any(|passage| {
            (passage.item.field, passage.item.kind) == (Field::Objective, Kind::Request)
        });
        let subject = |text: &str, end: &str| text.split(end).next().unwrap_or_default().to_owned();
        let redone = |item: &Item, end: &str| {
            own.iter().any(|passage| {
                passage.item.kind == item.kind
                    && passage.pieces.first().is_some_and(|piece| {
                        subject(&piece.sentence.text, end) == subject(&item.text, end)
                    })
            })
        };
        let has = |kind| own.iter().any(|passage| passage.item.kind == kind);
        let is_rerun = |item: &Item| {
            redone(item, "`:")
                || redone(item, "` (")
                || (item.status != Some(Status::Fail) && has(Kind::Check))
        };
        let still_fails = self.packet.items.iter().any(|item| {
            item.kind == Kind::Check && item.status == Some(Status::Fail) && !is_rerun(item)
        });
        let last_check = self.packet.items.iter().rposition(|item| item.kind == Kind::Check);
        let age = writer.recency(self.index) * HOP_AGEING;

        let mut passages = Vec::new();
        for (nth, item) in self.packet.items.iter().enumerate() {
            let mut item = item.clone();
            item.text = writer.clean(&item.text).into_owned();
            item.context = item.context.map(|context| writer.line(&context, 400));
            let worth = match (item.field, item.kind, item.by) {
                (Field::Objective, Kind::Request, By::User) if has_moved_on => {
                    item.kind = Kind::Message;
                    Worth::Fixed(weights::BLOCKER)
                }
                (Field::Objective, Kind::Message, By::User) => Worth::Fixed(weights::FAILED_CHECK),
                (Field::Objective, ..) => Worth::Fixed(weights::ESSENTIAL),
                (Field::NextAction, Kind::Request, By::User) if is_open => {
                    Worth::Fixed(weights::ESSENTIAL)
                }
                (Field::NextAction | Field::Transcript, Kind::Request, By::User) => {
                    (item.field, item.status) = (Field::Decisions, Some(Status::Done));
                    Worth::Words(weights::USER)
                }
                (_, Kind::Note, By::Author) | (Field::Decisions, _, By::Author) => {
                    Worth::Fixed(weights::BLOCKER)
                }
                (Field::NextAction | Field::Blocker, _, By::Author) if is_open => {
                    Worth::Fixed(weights::BLOCKER)
                }
                (Field::NextAction, Kind::Todo, By::Agent) if !has(Kind::Todo) && is_open => {
                    Worth::Fixed(weights::OPEN_TODO)
                }
                (Field::Blocker, Kind::Error, By::Tool) if still_fails => {
                    Worth::Fixed(weights::FAILED_CHECK)
                }
                (Field::Blocker, Kind::Question, _) if is_open && conversation.turns.len() == 1 => {
                    Worth::Fixed(weights::FAILED_CHECK)
                }
                (Field::NextAction | Field::Blocker, ..)
                | (_, Kind::Note, _)
                | (Field::Transcript, _, By::Tool) => continue,
                (_, Kind::Check, _) if is_rerun(&item) => continue,
                (_, Kind::Check, _) => {
                    item.stale = Some(item.stale == Some(true) || has_edits);
                    let is_newest = Some(nth) == last_check && !has(Kind::Check);
                    Worth::Fixed(if is_newest {
                        weights::ESSENTIAL
                    } else {
                        weights::FAILED_CHECK * age
                    })
                }
                (Field::Files, ..) if redone(&item, " (") => continue,
                (_, _, By::User) => Worth::Fixed(weights::RULE),
                (_, _, By::Tool | By::Author) => Worth::Fixed(weights::FILE * age / 2.0),
                (Field::Transcript, _, By::Agent) => {
                    (item.field, item.kind) = (Field::Decisions, Kind::Finding);
                    Worth::Words(weights::AGENT * age)
                }
                (_, _, By::Agent) => Worth::Words(weights::AGENT * age),
            };
            self.relink(&mut item, linked);
            let text = std::mem::take(&mut item.text);
            // Someone else's frame can be 64 KB of anything, so it is weighed sentence by sentence.
            let pieces = match item.by == By::Author && text.len() > 600 {
                true => weigh_sentences(&text, worth),
                false => vec![Piece::new(Sentence::whole(text), worth)],
            };
            let order = if item.kind == Kind::Todo && item.field == Field::NextAction {
                usize::MAX
            } else {
                0
            };
            passages.push(Passage { item, order, pieces, reversal: None });
        }
        passages
    }

    /// Points an item at the file that its line is in.
    fn relink(&self, item: &mut Item, linked: &mut Vec<Source>) {
        let earlier = item
            .linked
            .and_then(|index| self.packet.linked.get((index as usize).wrapping_sub(1)))
            .filter(|source| !source.agent_name.is_empty());
        if item.linked.is_some() && earlier.is_none() {
            item.line = None;
        }
        let Some(source) =
            earlier.or(self.packet.source.as_ref()).filter(|_| item.by != By::Author)
        else {
            (item.line, item.linked) = (
                Some(self.at.line).filter(|_| item.by != By::Author),
                self.at.linked.map(u32::from),
            );
            return;
        };
        let index = linked.iter().position(|known| known == source).unwrap_or_else(|| {
            linked.push(source.clone());
            linked.len() - 1
        });
        item.linked = u32::try_from(index + 1).ok();
    }
}

fn weigh_sentences(text: &str, opening: Worth) -> Vec<Piece> {
    let sentences = prose::split(text);
    let first = sentences.iter().position(|sentence| !sentence.is_heading);
    let piece = |(at, sentence): (usize, Sentence)| {
        let weight = if sentence.is_heading { 0.0 } else { weights::USER };
        Piece::new(sentence, if Some(at) == first { opening } else { Worth::Words(weight) })
    };
    sentences.into_iter().enumerate().map(piece).collect()
}
