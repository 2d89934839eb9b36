//! Which request is the objective: the first, or the one with which the session moved on.

use std::ops::Range;

use passdown_sessions::{Event, What};
use rustc_hash::FxHashSet;

use super::{Conversation, OPENING, RECENT_TURNS, is_reply, opening_of, typed};
use crate::cues::{self, Folded};
use crate::files::Edits;
use crate::runs::Run;
use crate::words::{self, Term};
use crate::{paste, prose};

/// The events that it takes for finished work to count as a task of its own.
const TASK_EVENTS: usize = 25;
/// The turns after which a request that led to no change no longer says what a session is about.
const TALK: usize = 5;
/// The same for a request that did.
const DRIFT: usize = 8;

impl<'a> Conversation<'a> {
    /// The event of the session's first real request.
    pub(crate) fn first_request(&self) -> Option<usize> {
        let mut openers = self
            .turns
            .iter()
            .filter_map(|turn| Some((turn.events.start, typed(&self.events[turn.events.start])?)));
        let is_real = |text: &str| {
            !cues::is_nudge(text) && words::substance(&words::terms(opening_of(text))) >= 2.0
        };
        let real = openers.clone().find(|(_, text)| is_real(text));
        real.or_else(|| openers.find(|(_, text)| !cues::is_nudge(text))).map(|(at, _)| at)
    }

    /// The request with which the session last moved on to another task, if it did.
    ///
    /// It asks for work, and the work before it was shipped, or it leads to other files, or many
    /// turns lie between. A small follow-up does not displace the task that it follows.
    pub(crate) fn latest_task(
        &self,
        edits: &Edits,
        runs: &[Run<'_>],
        after: usize,
    ) -> Option<usize> {
        let recent = &self.turns[self.turns.len().saturating_sub(RECENT_TURNS)..];
        let starts = recent.iter().map(|turn| turn.events.start);
        let requests: Vec<usize> =
            starts.filter(|at| *at > after && self.asks_for_work(*at)).collect();
        let shipped: Vec<usize> =
            runs.iter().filter(|run| run.ships()).map(|run| run.index).collect();
        let end = self.events.len();
        let (mut start, mut latest) = (recent.first()?.events.start, None);
        for (nth, &at) in requests.iter().enumerate() {
            let own_end = requests.get(nth + 1).copied().unwrap_or(end);
            let is_unfinished = own_end == end && self.is_open();
            let has_edits = edits.within(&(at..own_end)).next().is_some();
            let is_sizeable = own_end == end || edits.within(&(at..own_end)).nth(1).is_some();
            let last_shipped = shipped[..shipped.partition_point(|index| *index < at)].last();
            let last_shipped = last_shipped.filter(|index| {
                **index > start && edits.within(&(**index + 1..at)).next().is_none()
            });
            let task = match last_shipped {
                _ if !is_unfinished && end - at < TASK_EVENTS => None,
                // The task began with the talk that led up to its first edit.
                Some(shipped) if has_edits || is_unfinished || own_end - at >= TASK_EVENTS => {
                    requests.iter().copied().find(|opener| opener > shipped)
                }
                _ if has_edits
                    && is_sizeable
                    && self.turns_elsewhere(edits, start.max(after), at) =>
                {
                    requests[..=nth]
                        .iter()
                        .copied()
                        .rfind(|opener| *opener > start && !self.assents(*opener))
                }
                _ if has_edits || own_end - at >= TASK_EVENTS || self.has_plan(at..own_end) => {
                    let lead_up = requests[..=nth].iter().copied().rev().take(2);
                    lead_up
                        .filter(|opener| *opener > start)
                        .find(|opener| self.stands_alone(*opener))
                        .filter(|task| {
                            self.has_left(edits, after, start.max(after), *task..own_end)
                        })
                }
                _ => None,
            };
            if let Some(task) = task {
                (start, latest) = (task, Some(task));
            }
        }
        latest.or_else(|| {
            requests
                .last()
                .copied()
                .filter(|last| recent.len() >= DRIFT && self.has_drifted(edits, after, *last))
        })
    }

    /// Whether a session that opened with a mere inquiry has since been led elsewhere, step by step.
    fn has_drifted(&self, edits: &Edits, first: usize, last: usize) -> bool {
        let Some(opening) = self.turns.iter().find(|turn| turn.events.start == first) else {
            return false;
        };
        let was_planned = self.has_plan(first..last);
        let was_inquiry =
            opening.is_answered && !was_planned && edits.within(&opening.events).next().is_none();
        let terms = |at: usize| {
            typed(&self.events[at]).map(|text| words::terms(opening_of(&text))).unwrap_or_default()
        };
        let (asked, latest) = (terms(first), terms(last));
        was_inquiry
            && words::substance(&asked) < 8.0
            && edits.within(&(first..last)).next().is_some()
            && !self.assents(last)
            && latest.iter().all(|term| !asked.contains(term))
    }

    /// Whether the session has wandered from the request at `start` by the time of `task`.
    ///
    /// Talk that changed nothing is left after a few turns. Work takes many, and other files.
    fn has_left(&self, edits: &Edits, first: usize, start: usize, task: Range<usize>) -> bool {
        let turn_of = |at: usize| self.turns.partition_point(|turn| turn.events.start < at);
        let turns_since = |at: usize| turn_of(task.start).saturating_sub(turn_of(at));
        let is_talk = |from: usize| {
            edits.within(&(from..task.start)).next().is_none() && !self.has_plan(from..task.start)
        };
        if is_talk(start) {
            let was_question = typed(&self.events[start]).is_some_and(|text| is_inquiry(&text));
            return (was_question && edits.within(&task).next().is_some())
                || turns_since(if is_talk(first) { first } else { start }) >= TALK;
        }
        let before: FxHashSet<&str> = edits.within(&(start..task.start)).collect();
        turns_since(start) >= DRIFT && !edits.within(&task).any(|path| before.contains(path))
    }

    fn has_plan(&self, events: Range<usize>) -> bool {
        self.events[events].iter().any(|event| matches!(event.what, What::Proposal { .. }))
    }

    /// Whether a request names its task without the messages before it.
    fn stands_alone(&self, at: usize) -> bool {
        let Some(text) = typed(&self.events[at]) else { return false };
        let opening = opening_of(&text);
        let folded = Folded::new(opening);
        let asks = prose::sentences(opening).any(cues::is_question)
            || folded.opens_with(&cues::INQUIRY)
            || folded.has(&cues::WONDERING);
        let leans = is_reply(opening)
            || folded.opens_with(&cues::YES)
            || prose::list_number(opening).is_some()
            || (asks && !folded.has(&cues::POLITE_REQUEST))
            || paste::split(opening).first().is_some_and(|part| part.is_pasted);
        !leans && words::substance(&words::terms(opening)) >= 4.0
    }

    fn assents(&self, at: usize) -> bool {
        typed(&self.events[at])
            .is_some_and(|text| Folded::new(opening_of(&text)).opens_with(&cues::YES))
    }

    /// Whether the work from `at` to the end has little to do with the task that began at `start`.
    fn turns_elsewhere(&self, edits: &Edits, start: usize, at: usize) -> bool {
        let before: FxHashSet<&str> = edits.within(&(start..at)).collect();
        if before.is_empty() {
            return self.is_unrelated(at, start);
        }
        let later: Vec<&str> = edits.within(&(at..self.events.len())).take(RECENT_TURNS).collect();
        later.len() > 1
            && later.iter().filter(|path| before.contains(*path)).count() * 8 < later.len()
    }

    /// Whether a message stands alone, and has hardly a word in common with what came since `earlier`.
    fn is_unrelated(&self, at: usize, earlier: usize) -> bool {
        let Some(text) = typed(&self.events[at]).filter(|text| !is_reply(text)) else {
            return false;
        };
        let terms = words::terms(opening_of(&text));
        let said = |event: &'a Event| match &event.what {
            What::Prompt { text, .. } | What::Said { text, .. } | What::Proposal { text, .. } => {
                Some(text)
            }
            _ => None,
        };
        let asked: FxHashSet<Term> = typed(&self.events[earlier])
            .iter()
            .flat_map(|text| words::terms(opening_of(text)))
            .collect();
        let answered: FxHashSet<Term> = self.events[earlier..at]
            .iter()
            .rev()
            .find_map(said)
            .into_iter()
            .flat_map(|text| words::terms(text))
            .collect();
        let known = |vocabulary: &FxHashSet<Term>| {
            terms.iter().filter(|term| vocabulary.contains(term)).count()
        };
        words::substance(&terms) >= 5.0 && known(&asked) == 0 && known(&answered) * 3 < terms.len()
    }

    /// Whether a message, with the offer that it accepts, asks for something to be done.
    fn asks_for_work(&self, at: usize) -> bool {
        let Some(text) = typed(&self.events[at]) else { return false };
        let (opening, folded) = (opening_of(&text), Folded::new(opening_of(&text)));
        if cues::is_nudge(opening)
            || (text.len() < 80 && folded.has(&cues::CONTINUE))
            || folded.opens_with(&cues::DISSENT)
            || folded.has(&cues::STILL_BROKEN)
            || folded.has(&cues::MISSENT)
        {
            return false;
        }
        if is_reply(opening) {
            let names_task = |(_, offer): (usize, &str)| {
                let closing = opening_of(offer.trim_end().lines().next_back().unwrap_or_default());
                let question = prose::sentences(closing).last().unwrap_or_default();
                cues::is_question(closing)
                    && words::substance(&words::terms(closing)) >= 6.0
                    && !Folded::new(question).has(&cues::SHIP)
            };
            return self.offer_before(at).is_some_and(names_task)
                && folded.opens_with(&cues::ASSENT)
                && !folded.has(&cues::SHIP)
                && !cues::is_question(opening);
        }
        let only_asks = text.len() < OPENING
            && prose::sentences(opening).next().is_some_and(cues::is_question)
            && cues::is_question(opening);
        let substance = words::substance(&words::terms(opening));
        let only_asks = only_asks || (text.len() < 120 && folded.opens_with(&cues::INQUIRY));
        let is_command = opening.starts_with('/') && opening.split_whitespace().nth(1).is_some();
        is_command
            || (!only_asks || folded.has(&cues::POLITE_REQUEST))
                && substance >= if folded.has(&cues::SHIP) { 8.0 } else { 3.0 }
    }
}

/// Whether a short message only wants to be told something.
fn is_inquiry(text: &str) -> bool {
    let folded = Folded::new(opening_of(text));
    text.len() < OPENING && cues::only_asks(text) && !folded.has(&cues::POLITE_REQUEST)
}
