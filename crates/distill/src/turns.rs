//! The conversation's turns, and which requests are still open.

mod task;

use std::borrow::Cow;
use std::ops::Range;

use passdown_packet::{Embedded, opening};
use passdown_sessions::{Event, Stop, What};

use crate::cues::{self, Folded};

use crate::prose;
use crate::runs::Run;
use crate::words;

/// The turns that are searched for the start of the current task.
const RECENT_TURNS: usize = 200;
/// The messages that one open request may be made of.
const MOST_OPEN: usize = 4;
/// The start of a message that is enough to tell what it is about.
const OPENING: usize = 600;

/// From one message of the user's up to the next that the agent was idle for.
pub(crate) struct Turn {
    pub(crate) events: Range<usize>,
    /// Whether the agent ended it with an answer.
    pub(crate) is_answered: bool,
    /// Whether the agent did or said anything in it.
    has_activity: bool,
}

pub(crate) struct Conversation<'a> {
    pub(crate) events: &'a [Event],
    pub(crate) turns: Vec<Turn>,
}

/// What the user typed in an event, without any handoff that it carries.
pub(crate) fn typed(event: &Event) -> Option<Cow<'_, str>> {
    let What::Prompt { text, .. } = &event.what else { return None };
    let own = match Embedded::find(text) {
        Some(handoff) => Cow::Owned(opening::strip(&handoff.around)),
        None if text.contains("the handoff above") => Cow::Owned(opening::strip(text)),
        None => Cow::Borrowed(text.as_str()),
    };
    Some(own).filter(|text| !text.trim().is_empty())
}

/// Whether a message ends by announcing a step that never came.
fn breaks_off(message: &str) -> bool {
    let last_line = message.trim_end().lines().next_back().unwrap_or_default();
    let Some(last) = prose::sentences(last_line).last().filter(|_| last_line.len() < 1000) else {
        return false;
    };
    let is_unfinished = last.ends_with(char::is_alphabetic) && last_line.contains("Let me ");
    (is_unfinished || last.starts_with("Let me ")) && !last_line.contains("Let me know")
}

fn ends_in_words(events: &[Event], stop: usize) -> bool {
    events[..stop]
        .last()
        .is_some_and(|event| matches!(&event.what, What::Said { text, .. } if breaks_off(text)))
}

fn opening_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING)]
}

/// Whether a message means nothing without the agent's message before it.
pub(crate) fn is_reply(text: &str) -> bool {
    let breadth = words::breadth(opening_of(text));
    if breadth > 100 {
        return false;
    }
    let (folded, substance) = (Folded::new(text), words::substance(&words::terms(text)));
    let is_choice = text.starts_with(|c: char| c.is_ascii_digit()) && substance < 3.0;
    is_choice
        || (substance < 2.0 && !text.starts_with('/'))
        || (folded.opens_with(&cues::ASSENT) && substance < 7.0)
        || (folded.opens_with(&cues::DISSENT) && substance < 3.0)
}

impl<'a> Conversation<'a> {
    pub(crate) fn new(events: &'a [Event]) -> Conversation<'a> {
        let mut turns: Vec<Turn> = Vec::new();
        for (index, event) in events.iter().enumerate().filter(|(_, event)| !event.delegated) {
            let opens = matches!(event.what, What::Prompt { mid_turn: false, .. });
            if opens || turns.is_empty() {
                turns.push(Turn { events: index..index, is_answered: false, has_activity: false });
            }
            let Some(turn) = turns.last_mut() else { continue };
            turn.events.end = index + 1;
            let was_closed = index > 0
                && matches!(events[index - 1].what, What::Stop { reason: Stop::Finished, .. });
            turn.is_answered = match &event.what {
                What::Said { text, interim } => !interim && !breaks_off(text),
                What::Proposal { approved, .. } => !approved,
                What::Stop { reason, .. } => {
                    turn.is_answered && (was_closed || *reason == Stop::Finished)
                        || (*reason == Stop::Finished && !ends_in_words(events, index))
                }
                What::Command(command) if command.by_user => continue,
                What::Summary(_) | What::Report(_) | What::RewoundEdit(_) => continue,
                _ => false,
            };
            turn.has_activity |= !matches!(event.what, What::Prompt { .. } | What::Stop { .. });
        }
        Conversation { events, turns }
    }

    /// The number of events before the request to hand off, which is no part of the work.
    pub(crate) fn length_of_work(&self, runs: &[Run<'_>]) -> usize {
        let mut length = self.events.len();
        for turn in self.turns.iter().skip(1).rev() {
            let events = &self.events[turn.events.clone()];
            let is_work = |event: &Event| matches!(&event.what, What::Edit { path, .. } if !Folded::new(path).has(&cues::HANDOFF) && !path.contains("brief"));
            let asks = events.iter().rposition(|event| {
                typed(event).is_some_and(|text| {
                    words::breadth(&text) < 300 && Folded::new(&text).has(&cues::HANDOFF)
                })
            });
            let is_command = asks.and_then(|at| typed(&events[at])).is_some_and(|text| {
                matches!(
                    text.split_whitespace().next(),
                    Some("/handoff" | "$handoff" | "/handoff-review" | "$handoff-review")
                )
            });
            let call = runs
                .iter()
                .rev()
                .take_while(|run| run.index >= turn.events.start)
                .find(|run| run.index < turn.events.end && run.hands_off());
            let writes_frame = events.iter().any(|event| matches!(&event.what, What::Edit { path, .. } if path.ends_with(".badger-handoff")));
            let start = asks.or(call.filter(|run| !run.command.by_user).map(|_| 0));
            match start {
                Some(at)
                    if (is_command || writes_frame || call.is_some())
                        && !events[at..].iter().any(is_work)
                        && (asks.is_some() || events.len() < 8) =>
                {
                    length = turn.events.start + at
                }
                _ => break,
            }
        }
        length
    }

    /// The events of the messages that are still unanswered, oldest first.
    pub(crate) fn open_requests(&self) -> Vec<usize> {
        let mut open = Vec::new();
        // Whether the later turn only pushed on with this one.
        let mut is_continued = false;
        for (turn, age) in self.turns.iter().rev().zip(0..RECENT_TURNS) {
            let failed = matches!(
                self.events[turn.events.end - 1].what,
                What::Stop { reason: Stop::Error | Stop::UsageLimit, .. }
            );
            let was_cut_off = !turn.is_answered
                && (age == 0 || !turn.has_activity || (failed && open.is_empty()));
            if !was_cut_off && !is_continued {
                break;
            }
            let answered_until = turn.events.clone().rfind(|at| {
                matches!(self.events[*at].what, What::Stop { reason: Stop::Finished, .. })
            });
            let before = open.len();
            for at in turn
                .events
                .clone()
                .rev()
                .filter(|at| *at == turn.events.start || Some(*at) > answered_until)
            {
                open.extend(
                    typed(&self.events[at]).filter(|text| !cues::is_nudge(text)).map(|_| at),
                );
            }
            let opener = typed(&self.events[turn.events.start]);
            // After a finished turn, "keep going" is a request of its own.
            let follows_answer = self
                .turns
                .len()
                .checked_sub(age + 2)
                .is_some_and(|previous| self.turns[previous].is_answered);
            if open.len() == before
                && follows_answer
                && opener.as_ref().is_some_and(|text| cues::asks_for_more(text))
            {
                open.push(turn.events.start);
            }
            is_continued = open.len() == before && opener.is_some();
            if opener
                .is_some_and(|text| Folded::new(opening_of(&text)).opens_with(&cues::WITHDRAWAL))
                || open.len() >= MOST_OPEN
            {
                break;
            }
        }
        if open.len() > MOST_OPEN {
            open.drain(MOST_OPEN - 1..open.len() - 1);
        }
        open.reverse();
        open
    }

    /// The agent's message that a message of the user's answers.
    pub(crate) fn offer_before(&self, at: usize) -> Option<(usize, &'a str)> {
        let before = self.events[..at]
            .iter()
            .enumerate()
            .rev()
            .take(64)
            .filter(|(_, event)| !event.delegated);
        let mut spoken = before.filter(|(_, event)| {
            !matches!(event.what, What::Stop { .. } | What::Summary(_) | What::Report(_))
        });
        match spoken.next()? {
            (index, Event { what: What::Said { text, .. } | What::Proposal { text, .. }, .. }) => {
                Some((index, text))
            }
            _ => None,
        }
    }

    /// The request, summary or plan with which the session opens.
    pub(crate) fn first_spoken(&self) -> Option<usize> {
        self.events.iter().position(|event| {
            matches!(event.what, What::Prompt { .. } | What::Summary(_) | What::Proposal { .. })
        })
    }

    /// The agent's last message.
    pub(crate) fn last_word(&self) -> Option<usize> {
        self.events.iter().rposition(|event| matches!(event.what, What::Said { .. }))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.turns.last().is_some_and(|turn| !turn.is_answered)
    }
}
