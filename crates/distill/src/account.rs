//! The agent's account: its reports, findings and last words.

mod plans;

use passdown_packet::{By, Field, Item, Kind, Status};
use passdown_sessions::{Stop, What};

use crate::cues::{self, Folded};
use crate::files::Edits;
use crate::passage::{Passage, Piece, Worth};
use crate::prose::Joint;
use crate::turns::{self, Conversation};
use crate::writer::Writer;
use crate::{prose, weights, words};

/// The bytes of recent prose that are weighed, for each character of the budget.
const PROSE_PER_CHARACTER: usize = 12;
const LEAST_PROSE: usize = 120_000;
/// The longest message that is taken for mere narration.
const NARRATION: usize = 160;
const MOST_OPTIONS: usize = 6;
const NEWEST_REPORTS: usize = 2;
/// A report leads with its result, and goes on for pages.
const REPORT_SENTENCES: usize = 10;

pub(crate) struct Account<'a> {
    pub(crate) conversation: &'a Conversation<'a>,
    pub(crate) edits: &'a Edits,
    pub(crate) writer: &'a Writer<'a>,
    /// The events of the objective and the open request. The messages around them explain them.
    pub(crate) requests: Vec<usize>,
    /// The tests that have been fixed, whose failure is no longer news.
    pub(crate) fixed: &'a [String],
}

/// How announcements such as "I'll run the tests" are treated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intents {
    /// What was announced has happened since, or has not; the events tell.
    Past,
    /// In the unfinished turn, they hint at what is left.
    Recent,
    /// In the last message, they are the next step.
    Pending,
}

impl Account<'_> {
    pub(crate) fn passages(&self, budget: usize) -> Vec<Passage> {
        let events = self.conversation.events;
        let last_word = self.conversation.last_word();
        let is_said = |at: &usize| matches!(events[*at].what, What::Said { .. });
        let around = |at: &usize| {
            [
                self.conversation.offer_before(*at).map(|(offer, _)| offer),
                (*at..events.len()).take(8).find(is_said),
            ]
        };
        let explanations: Vec<usize> = self.requests.iter().flat_map(around).flatten().collect();
        let mut room = budget.saturating_mul(PROSE_PER_CHARACTER).max(LEAST_PROSE);
        let (mut passages, mut reports, mut has_plan) = (Vec::new(), 0, false);
        for (nth, turn) in self.conversation.turns.iter().enumerate().rev() {
            let is_last_turn = nth + 1 == self.conversation.turns.len();
            let has_edits = self.edits.within(&turn.events).next().is_some();
            let verdict = self
                .conversation
                .turns
                .get(nth + 1)
                .filter(|_| room > 0)
                .and_then(|next| turns::typed(&events[next.events.start]));
            let verdict = verdict.map(|text| Folded::new(&text[..text.floor_char_boundary(200)]));
            let was_refuted = has_edits
                && verdict.as_ref().is_some_and(|verdict| verdict.has(&cues::STILL_BROKEN));
            let was_accepted =
                !has_edits && verdict.is_some_and(|verdict| verdict.opens_with(&cues::ASSENT));
            let messages = turn.events.clone().filter(is_said).count();
            let chatter = 1.0 + messages as f32 / weights::CHATTY_TURN;
            let answer = turn.events.clone().rfind(is_said);
            for at in turn.events.clone().rev() {
                let recency = self.writer.recency(at);
                let recency = if explanations.contains(&at) {
                    recency.sqrt() * weights::EXPLANATION
                } else {
                    recency
                };
                match &events[at].what {
                    What::Said { text, .. }
                        if Some(at) == last_word
                            && (is_last_turn
                                || (nth + 2 == self.conversation.turns.len() && !has_edits)) =>
                    {
                        passages.extend(self.last_word(at, text, is_last_turn))
                    }
                    What::Said { text, .. } if room > 0 => {
                        room = room.saturating_sub(text.len());
                        let next = events[at + 1..]
                            .iter()
                            .find(|next| !matches!(next.what, What::Summary(_) | What::Report(_)));
                        let closes = next.is_none_or(|next| {
                            matches!(
                                next.what,
                                What::Prompt { .. } | What::Stop { reason: Stop::Finished, .. }
                            )
                        });
                        let intents = if is_last_turn && !turn.is_answered {
                            Intents::Recent
                        } else {
                            Intents::Past
                        };
                        let weight = match closes {
                            true if was_accepted => weights::ACCEPTED,
                            true if text.len() > NARRATION || Some(at) == answer => weights::ANSWER,
                            _ if turn.is_answered => weights::ON_THE_WAY / chatter,
                            _ => weights::AGENT,
                        };
                        let mut pieces = self.pieces(text, weight * recency, intents);
                        if !closes && !explanations.contains(&at) {
                            discount_narration(&mut pieces, intents);
                        }
                        let gives_up = pieces.len() <= 3
                            && pieces.iter().any(|piece| {
                                Folded::new(&piece.sentence.text).has(&cues::ABANDONED)
                            });
                        let (field, kind) = match closes {
                            _ if gives_up || (closes && was_refuted) => {
                                (Field::Decisions, Kind::DeadEnd)
                            }
                            true if has_edits => (Field::Completed, Kind::Work),
                            _ => (Field::Decisions, Kind::Finding),
                        };
                        let mut passage = self.passage(field, kind, at, pieces);
                        passage.item.status = (closes && was_refuted).then_some(Status::Fail);
                        passages.push(passage);
                    }
                    What::Proposal { text, approved } if !has_plan => {
                        has_plan = true;
                        passages.extend(self.plan(at, text, *approved));
                    }
                    // Once the agent has spoken again, its own words carry what mattered.
                    What::Report(text) if reports < NEWEST_REPORTS && Some(at) > last_word => {
                        reports += 1;
                        let mut pieces = self.pieces(text, weights::AGENT * recency, Intents::Past);
                        pieces.truncate(REPORT_SENTENCES);
                        passages.push(self.passage(Field::Decisions, Kind::Message, at, pieces));
                    }
                    _ => {}
                }
            }
        }
        passages
    }

    fn passage(&self, field: Field, kind: Kind, at: usize, pieces: Vec<Piece>) -> Passage {
        Passage::new(
            Item::new(field, kind, By::Agent, ""),
            self.conversation.events[at].at,
            at,
            pieces,
        )
    }

    fn pieces(&self, text: &str, weight: f32, intents: Intents) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        for sentence in prose::split(&self.writer.clean(text)) {
            let folded = Folded::new(&sentence.text);
            let mut piece = Piece::new(sentence, Worth::Words(0.0));
            let text = &piece.sentence.text;
            let is_caption = text.len() < 48
                && text.split(' ').next().is_some_and(|word| word.ends_with("ing"))
                && piece.sentence.joint != Joint::Bullet;
            let is_old_failure = text.contains(" fail")
                && self.fixed.iter().any(|name| name.len() > 8 && text.contains(name.as_str()))
                && !folded.has(&cues::VERDICT);
            let is_filler = is_caption
                || is_old_failure
                || folded.opens_with(&cues::FILLER)
                || folded.has(&cues::LET_ME);
            let is_intent = folded.opens_with(&cues::INTENT);
            let has_cue = folded.has(&cues::INSIGHT);
            let is_part = piece.sentence.needs.is_some();
            let is_lead_in =
                piece.sentence.text.ends_with([':', '：']) && words::substance(&piece.terms) < 4.0;
            let factor = match intents {
                _ if piece.sentence.is_heading
                    || is_lead_in
                    || words::substance(&piece.terms) < if is_part { 2.0 } else { 3.0 } =>
                {
                    0.0
                }
                Intents::Pending => 1.0,
                _ if is_filler || cues::is_question(&piece.sentence.text) => 0.0,
                Intents::Past
                    if folded.has(&cues::UNDER_WAY) || folded.opens_with(&cues::STILL) =>
                {
                    0.0
                }
                Intents::Past
                    if is_intent
                        && !(has_cue
                            && piece.terms.iter().any(|term| term.class == words::Class::Name)) =>
                {
                    0.0
                }
                _ if is_intent => weights::ASIDE,
                _ => 1.0,
            };
            piece.worth = Worth::Words(
                weight
                    * factor
                    * if folded.has(&cues::VERDICT) {
                        weights::VERDICT
                    } else if has_cue {
                        weights::CUE
                    } else {
                        1.0
                    },
            );
            pieces.push(piece);
        }
        pieces
    }

    /// The last message, and any question in it that the user has not answered.
    fn last_word(&self, at: usize, text: &str, is_last_turn: bool) -> Vec<Passage> {
        let is_open = self.conversation.is_open();
        let mut pieces = self.pieces(
            text,
            weights::LAST_WORD,
            if is_last_turn { Intents::Pending } else { Intents::Past },
        );
        let is_waiting = is_last_turn
            && self.conversation.events[at + 1..]
                .iter()
                .all(|event| matches!(event.what, What::Stop { .. }) || !is_open);
        let tail = pieces.len().saturating_sub(4);
        let asks =
            |piece: &Piece| cues::is_question(&piece.sentence.text) && !piece.sentence.is_heading;
        let mut passages = Vec::new();
        if let Some(first) = pieces[tail..].iter().position(asks).filter(|_| is_waiting) {
            // Several questions often come as a list, each with a sentence or two of its own.
            let mut first = tail + first;
            while let Some(earlier) = (first.saturating_sub(3)..first).find(|at| asks(&pieces[*at]))
            {
                first = earlier;
            }
            // "Which option?" closes a list, and needs it.
            let is_listed = |piece: &&Piece| {
                piece.sentence.joint == Joint::Bullet
                    || prose::list_number(&piece.sentence.text).is_some()
            };
            if words::substance(&pieces[first].terms) < 3.0 {
                first -=
                    pieces[..first].iter().rev().take(MOST_OPTIONS).take_while(is_listed).count();
            }
            let mut question = pieces.split_off(first);
            for piece in &mut question {
                piece.sentence.needs = None;
                piece.worth = if asks(piece) {
                    Worth::Fixed(weights::BLOCKER)
                } else {
                    Worth::Words(weights::LAST_WORD)
                };
            }
            passages.push(self.passage(Field::Blocker, Kind::Question, at, question));
        }
        if let Some(opening) = pieces
            .iter_mut()
            .find(|piece| piece.worth != Worth::Words(0.0))
            .filter(|_| is_last_turn)
        {
            opening.worth = Worth::Fixed(weights::FAILED_CHECK);
        }
        passages.push(self.passage(Field::Transcript, Kind::Message, at, pieces));
        passages
    }
}

/// A short message before a tool call mostly announces that call, in any language. It counts in
/// full only if it gives a reason or a result.
fn discount_narration(pieces: &mut [Piece], intents: Intents) {
    let is_telling = |piece: &Piece| {
        let folded = Folded::new(&piece.sentence.text);
        folded.has(&cues::INSIGHT) || folded.has(&cues::VERDICT)
    };
    let length: usize = pieces.iter().map(|piece| words::breadth(&piece.sentence.text)).sum();
    if length > NARRATION || pieces.iter().any(is_telling) {
        return;
    }
    let last = pieces.len().saturating_sub(1);
    for (at, piece) in pieces.iter_mut().enumerate() {
        if let Worth::Words(weight) = &mut piece.worth {
            *weight *= if at == last && intents == Intents::Past { 0.0 } else { weights::ASIDE };
        }
    }
}
