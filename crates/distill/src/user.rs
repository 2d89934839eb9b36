//! The user's own words: the objective, the open request, and every rule, answer and refusal.

mod offer;
mod pieces;

use passdown_packet::{By, Field, Item, Kind, Status, clip};
use passdown_sessions::{Event, What};
use rustc_hash::FxHashSet;

use crate::cues::{self, Folded};
use crate::passage::{Passage, Piece, Worth};
use crate::prose;
use crate::turns::{self, Conversation};
use crate::weights;
use crate::words;
use crate::writer::Writer;
use offer::offered;
use pieces::{lead_with, pieces};

/// The newest messages are all weighed. Of older ones, only short rules are.
const RECENT_MESSAGES: usize = 300;
const OLD_RULE_LENGTH: usize = 400;
const MOST_MESSAGES: usize = 1000;

/// Which events play which part.
pub(crate) struct Requests {
    /// The first request, unless an earlier handoff or a summary says what the session is for.
    pub(crate) first: Option<usize>,
    pub(crate) latest: Option<usize>,
    pub(crate) open: Vec<usize>,
}

pub(crate) fn passages(
    conversation: &Conversation<'_>,
    requests: &Requests,
    writer: &Writer<'_>,
) -> Vec<Passage> {
    let (mut passages, mut seen) = (Vec::new(), FxHashSet::default());
    let (mut is_withdrawn, mut is_missent) = (false, false);
    let objectives: Vec<_> = [requests.first, requests.latest]
        .into_iter()
        .filter_map(|at| turns::typed(&conversation.events[at?]))
        .collect();
    // The agent's last message is hard to follow without the one that it answers.
    let answered = conversation.turns.last().filter(|turn| turn.is_answered);
    let answered = answered.and_then(|turn| {
        turn.events.clone().rfind(|at| matches!(conversation.events[*at].what, What::Prompt { .. }))
    });
    for (at, event) in
        conversation.events.iter().enumerate().rev().filter(|(_, event)| !event.delegated)
    {
        let is_objective = [requests.first, requests.latest].contains(&Some(at));
        let ageing = writer.recency(at).powf(weights::USER_AGEING);
        let ruling = |kind, text: &str, context: &str| {
            let mut item = Item::new(Field::Decisions, kind, By::User, "");
            item.context = Some(match kind {
                Kind::Refusal => writer.call(context, 70),
                _ => writer.line(context, 160),
            });
            Passage::new(
                item,
                event.at,
                at,
                pieces(
                    &writer.clean(text),
                    weights::RULE * ageing.sqrt(),
                    weights::RULE * ageing.sqrt(),
                ),
            )
        };
        match &event.what {
            _ if passages.len() >= MOST_MESSAGES && !is_objective => {}
            What::Answer { question, answer } => passages.push(with_context_terms(ruling(
                Kind::Decision,
                &answer.replace(" (Recommended)", "\n"),
                question,
            ))),
            What::Refusal { call, feedback: Some(feedback) } => {
                passages.push(ruling(Kind::Refusal, feedback, call))
            }
            What::Refusal { call, feedback: None }
                if !is_explained(&passages, at)
                    && !leads_to_approval(&conversation.events[at..]) =>
            {
                let call = writer.line(call, 100);
                let text = if call.starts_with("the agent") { call } else { format!("`{call}`") };
                let item = Item::new(Field::Decisions, Kind::Refusal, By::Tool, text);
                passages.push(Passage::fact(
                    item,
                    event.at,
                    at,
                    weights::EFFECT * writer.recency(at).powi(2),
                ));
            }
            What::Prompt { text, .. } => {
                let is_old = passages.len() >= RECENT_MESSAGES && !is_objective;
                if is_old
                    && (text.len() > OLD_RULE_LENGTH
                        || seen.contains(text.as_str())
                        || !cues::is_rule(text))
                {
                    continue;
                }
                let Some(typed) = turns::typed(event) else { continue };
                let is_repeat = !seen.insert(text.as_str())
                    && (!turns::is_reply(text) || requests.open.contains(&at));
                let message =
                    Message { conversation, writer, at, text: &writer.clean(&typed), ageing };
                let is_open = requests.open.contains(&at);
                let is_quoted =
                    is_objective || (objectives.contains(&typed) && !turns::is_reply(text));
                if is_objective {
                    passages.push(message.objective(requests, is_open));
                }
                if is_open && !is_repeat {
                    passages.push(message.open_request(is_quoted));
                } else if !is_quoted && !is_repeat && !is_missent && !cues::is_nudge(message.text) {
                    let mut passage = message.instruction(is_withdrawn);
                    if answered == Some(at) && passage.item.kind == Kind::Request {
                        passage.item.field = Field::Transcript;
                        lead_with(&mut passage.pieces, weights::FAILED_CHECK);
                    }
                    passages.push(passage);
                }
                let opening = Folded::new(&message.text[..message.text.floor_char_boundary(60)]);
                (is_withdrawn, is_missent) =
                    (opening.opens_with(&cues::WITHDRAWAL), opening.has(&cues::MISSENT));
            }
            _ => {}
        }
    }
    passages.retain(|passage| !passage.pieces.is_empty());
    passages.reverse();
    passages
}

/// Whether the message after a refusal already stands as its reason.
fn is_explained(later: &[Passage], refusal: usize) -> bool {
    later.last().is_some_and(|next| {
        next.item.kind == Kind::Refusal && next.item.by == By::User && next.order <= refusal + 2
    })
}

/// A harness may record a plan as refused when the user approves it for a fresh context.
fn leads_to_approval(from_refusal: &[Event]) -> bool {
    let next = from_refusal[1..].iter().find(|event| !matches!(event.what, What::Stop { .. }));
    next.is_some_and(|event| matches!(event.what, What::Proposal { approved: true, .. }))
}

struct Message<'a> {
    conversation: &'a Conversation<'a>,
    writer: &'a Writer<'a>,
    at: usize,
    text: &'a str,
    ageing: f32,
}

impl Message<'_> {
    fn passage(
        &self,
        field: Field,
        kind: Kind,
        status: Option<Status>,
        pieces: Vec<Piece>,
    ) -> Passage {
        let mut item = Item::new(field, kind, By::User, "");
        item.status = status;
        let is_itemised = prose::list_number(self.text).is_some();
        let rejects = pieces.first().is_some_and(|first| {
            turns::is_reply(&first.sentence.text)
                && Folded::new(&first.sentence.text).opens_with(&cues::DISSENT)
        });
        let leans = turns::is_reply(self.text)
            || is_itemised
            || rejects
            || (field != Field::Decisions
                && Folded::new(&self.text[..self.text.floor_char_boundary(16)])
                    .opens_with(&cues::YES));
        if leans && kind != Kind::Message {
            let length = if field == Field::Decisions { 130 } else { 280 };
            let offer = self.conversation.offer_before(self.at);
            item.context =
                offer.and_then(|(_, offer)| offered(&self.writer.clean(offer), self.text, length));
        }
        with_context_terms(Passage::new(
            item,
            self.conversation.events[self.at].at,
            self.at,
            pieces,
        ))
    }

    fn objective(&self, requests: &Requests, is_open: bool) -> Passage {
        if requests.latest.is_some_and(|latest| latest != self.at) {
            let mut pieces =
                pieces(self.text, weights::USER * self.ageing, weights::RULE * self.ageing.sqrt());
            lead_with(&mut pieces, weights::FAILED_CHECK);
            let passage = self.passage(Field::Objective, Kind::Message, None, pieces);
            return Passage { order: usize::MAX, ..passage };
        }
        let mut pieces = pieces(self.text, weights::REQUEST * self.ageing.sqrt(), weights::REQUEST);
        lead_with(&mut pieces, weights::ESSENTIAL);
        let status = if is_open { Status::Open } else { Status::Done };
        let is_continued = !is_open && !requests.open.is_empty();
        self.passage(Field::Objective, Kind::Request, (!is_continued).then_some(status), pieces)
    }

    /// A request that is also the objective is quoted there, and only named here.
    fn open_request(&self, is_objective: bool) -> Passage {
        let mut pieces = pieces(self.text, weights::REQUEST, weights::REQUEST);
        lead_with(&mut pieces, weights::ESSENTIAL);
        if is_objective {
            let first =
                pieces.iter().position(|piece| piece.worth == Worth::Fixed(weights::ESSENTIAL));
            for (at, piece) in pieces.iter_mut().enumerate() {
                match Some(at) == first {
                    true => piece.sentence.text = clip(&piece.sentence.text, 120).into_owned(),
                    false => piece.worth = Worth::Words(0.0),
                }
            }
        }
        let mut passage =
            self.passage(Field::NextAction, Kind::Request, Some(Status::Open), pieces);
        passage.item.context.take_if(|_| is_objective);
        passage
    }

    fn instruction(&self, is_withdrawn: bool) -> Passage {
        let opening = Folded::new(&self.text[..self.text.floor_char_boundary(40)]);
        let is_interjection =
            matches!(self.conversation.events[self.at].what, What::Prompt { mid_turn: true, .. });
        // Words typed straight after refusing a call are about that call.
        let mut before = self.conversation.events[..self.at].iter().rev().take(2);
        let refused =
            before.find(|event| !matches!(event.what, What::Stop { .. })).and_then(|event| {
                match &event.what {
                    What::Refusal { call, feedback: None } => Some(self.writer.call(call, 70)),
                    _ => None,
                }
            });
        let is_correction = refused.is_some()
            || (is_interjection && !cues::is_question(self.text))
            || (opening.opens_with(&cues::DISSENT) && !cues::only_asks(self.text));
        let rule = weights::RULE * self.ageing.sqrt();
        let plain = match is_correction {
            true => weights::RULE * self.ageing,
            // A bare "yes" is worth what it agreed to, which ages as the agent's words do.
            false if turns::is_reply(self.text) => weights::USER * self.writer.recency(self.at),
            false => weights::USER * self.ageing,
        };
        let dilution = (words::breadth(self.text) as f32 / weights::TYPED_LENGTH).max(1.0).sqrt();
        let (plain, rule) = (plain / dilution, rule / dilution);
        let pieces = pieces(self.text, plain, rule);
        let (kind, status) = match is_correction
            || pieces
                .iter()
                .any(|piece| matches!(piece.worth, Worth::Words(weight) if weight > plain))
        {
            true => (Kind::Instruction, None),
            false if is_withdrawn && words::breadth(self.text) < 200 => {
                (Kind::Request, Some(Status::Superseded))
            }
            false => (Kind::Request, Some(Status::Done)),
        };
        let mut passage = self.passage(Field::Decisions, kind, status, pieces);
        if refused.is_some() {
            (passage.item.kind, passage.item.context) = (Kind::Refusal, refused);
        }
        // "ok" or "push", in answer to nothing in particular, says nothing once it is done.
        if passage.item.context.is_none()
            && words::substance(&words::terms(self.text)) < 2.0
            && kind == Kind::Request
        {
            passage.pieces.clear();
        }
        passage
    }
}

/// A reply is worth the question that it answers.
fn with_context_terms(mut passage: Passage) -> Passage {
    if let (Some(context), Some(first)) = (&passage.item.context, passage.pieces.first_mut()) {
        first.terms = words::terms(&format!("{context}\n{}", first.sentence.text));
    }
    passage
}
