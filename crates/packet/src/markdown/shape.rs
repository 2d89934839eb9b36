//! How each sort of item is shown: its subheading and its label.
//!
//! Writing and reading share this table, so a later hop knows whose words each bullet holds.

use super::quote;
use crate::By::{Agent, Tool, User};
use crate::Field::{Blocker, Completed, Decisions, Files, NextAction, Objective, Transcript};
use crate::Kind::{self, *};
use crate::Status::{self, Done, Fail, Open, Pass, Superseded, Unknown};
use crate::{By, Field, Item};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Section {
    pub(super) order: u8,
    pub(super) heading: Option<&'static str>,
}

const fn section(order: u8, heading: &'static str) -> Section {
    Section { order, heading: Some(heading) }
}

const TOP: Section = Section { order: 0, heading: None };
const REPORTS: Section = section(1, "As the agent reported it");
const CHECKS: Section = section(2, "Verification");
const RULES: Section = section(1, "The user's instructions (oldest first; later ones win)");
const ANSWERED: Section = section(2, "Past requests (already answered)");
const FINDINGS: Section = section(3, "Findings and dead ends (the agent's account)");

#[derive(Clone, Copy)]
pub(super) struct Shape {
    field: Field,
    pub(super) section: Section,
    by: By,
    kind: Kind,
    status: Option<Status>,
    stale: bool,
    label: &'static str,
}

const fn shape(field: Field, section: Section, by: By, kind: Kind, label: &'static str) -> Shape {
    Shape { field, section, by, kind, status: None, stale: false, label }
}

impl Shape {
    const fn when(self, status: Status) -> Shape {
        Shape { status: Some(status), ..self }
    }

    const fn stale(self) -> Shape {
        Shape { stale: true, ..self }
    }
}

/// The first match wins, so narrow shapes come before wide ones.
const SHAPES: &[Shape] = &[
    shape(Objective, TOP, User, Request, ""),
    shape(Objective, TOP, User, Message, "The session began with: "),
    shape(Objective, TOP, Agent, Decision, "The session began with an approved plan: "),
    shape(Objective, TOP, Agent, Summary, "From a model's summary: "),
    shape(Completed, TOP, Tool, Work, "Unconfirmed: ").when(Unknown),
    shape(Completed, TOP, Tool, Work, ""),
    shape(Completed, REPORTS, Agent, Work, ""),
    shape(Completed, REPORTS, Agent, Todo, "Ticked off: ").when(Done),
    shape(Completed, CHECKS, Tool, Check, "FAILED, not rerun after later edits: ")
        .when(Fail)
        .stale(),
    shape(Completed, CHECKS, Tool, Check, "FAILED ").when(Fail),
    shape(Completed, CHECKS, Tool, Check, "Passed, but edits followed: ").when(Pass).stale(),
    shape(Completed, CHECKS, Tool, Check, "Passed ").when(Pass),
    shape(Completed, CHECKS, Tool, Check, "Outcome unknown: ").when(Unknown),
    shape(Completed, CHECKS, Tool, Note, ""),
    shape(Decisions, RULES, User, Instruction, "Withdrawn: ").when(Superseded),
    shape(Decisions, ANSWERED, User, Request, "Withdrawn: ").when(Superseded),
    shape(Decisions, RULES, User, Instruction, ""),
    shape(Decisions, ANSWERED, User, Request, "").when(Done),
    shape(Decisions, RULES, User, Decision, ""),
    shape(Decisions, RULES, User, Refusal, ""),
    shape(Decisions, RULES, Tool, Refusal, "Refused, with no reason given: "),
    shape(Decisions, RULES, Agent, Decision, "Approved the agent's plan: "),
    shape(Decisions, FINDINGS, Agent, Finding, ""),
    shape(Decisions, FINDINGS, Agent, DeadEnd, "The user then said that this did not work: ")
        .when(Fail),
    shape(Decisions, FINDINGS, Agent, DeadEnd, "Dead end: "),
    shape(Decisions, FINDINGS, Agent, Summary, "From a model's summary: "),
    shape(Decisions, FINDINGS, Agent, Message, "A subagent reported: "),
    shape(Files, TOP, Tool, File, ""),
    shape(Files, TOP, Tool, Note, "Note: "),
    shape(Blocker, TOP, Tool, Error, ""),
    shape(Blocker, TOP, Agent, Question, "The agent asked, and has no answer: "),
    shape(NextAction, TOP, User, Request, "Open request: ").when(Open),
    shape(NextAction, TOP, Agent, Todo, "To do, unless done since: ").when(Open).stale(),
    shape(NextAction, TOP, Agent, Todo, "To do: ").when(Open),
    shape(NextAction, TOP, Agent, Decision, "Proposed, not approved: "),
    shape(NextAction, TOP, Tool, Note, ""),
    shape(Transcript, TOP, User, Request, "Last request: ").when(Done),
    shape(Transcript, TOP, Agent, Message, "Agent: "),
];

/// Labels for items that the table does not foresee, as in a packet written by another program.
const FALLBACKS: [(By, &str); 3] = [(User, "User: "), (Agent, "Agent: "), (Tool, "Tool: ")];

/// The words around an item's context: a refused call, or the question or offer that it answers.
const REFUSED: (&str, &str) = ("Refused “", "”: ");
const ASKED: (&str, &str) = ("Asked “", "”, answered: ");
const TOLD: (&str, &str) = ("Told “", "”, replied: ");

impl Shape {
    pub(super) fn of(item: &Item) -> Shape {
        let matches = |shape: &&Shape| {
            (shape.field, shape.by, shape.kind) == (item.field, item.by, item.kind)
                && shape.status.is_none_or(|status| item.status == Some(status))
                && (!shape.stale || item.stale == Some(true))
        };
        SHAPES.iter().find(matches).copied().unwrap_or_else(|| {
            let label = FALLBACKS.iter().find(|(by, _)| *by == item.by).map_or("", |found| found.1);
            shape(item.field, TOP, item.by, Message, label)
        })
    }

    /// The shape whose label is the longest that opens the bullet.
    fn opening(field: Field, heading: Option<&str>, bullet: &str) -> Option<Shape> {
        let fallbacks = FALLBACKS.map(|(by, label)| shape(field, TOP, by, Message, label));
        let shapes = SHAPES.iter().chain(&fallbacks).filter(|shape| {
            (shape.field, shape.section.heading) == (field, heading)
                && bullet.starts_with(shape.label)
        });
        shapes.min_by_key(|shape| std::cmp::Reverse(shape.label.len())).copied()
    }
}

pub(super) fn heading(item: &Item) -> Option<String> {
    Shape::of(item).section.heading.map(|heading| format!("### {heading}"))
}

pub(super) fn bullet(item: &Item) -> String {
    format!("- {}", write(item).replace('\n', "\n  "))
}

/// An item as the text of a bullet: label, context, words and line.
fn write(item: &Item) -> String {
    let shape = Shape::of(item);
    let mut text = quote::block(&item.text);
    let labelled = format!("{}{text}", shape.label);
    let seen_as = Shape::opening(item.field, shape.section.heading, &labelled);
    if split_context(&text).is_some() || seen_as.is_some_and(|seen| seen.label != shape.label) {
        let first = text.remove(0);
        text.insert_str(0, &quote::entity(first));
    }
    if let Some(context) = &item.context {
        let (open, close) = match item.kind {
            Refusal => REFUSED,
            Decision => ASKED,
            _ if context.contains(['?', '？']) => ASKED,
            _ => TOLD,
        };
        let context =
            quote::inline(context).replace(close, &close.replace('”', &quote::entity('”')));
        text = format!("{open}{context}{close}{text}");
    }
    match (item.linked, item.line) {
        (Some(linked), Some(line)) => text += &format!(" [{linked}:{line}]"),
        (None, Some(line)) => text += &format!(" [{line}]"),
        (_, None) if split_reference(&text).is_some() => {
            text.pop();
            text += &quote::entity(']');
        }
        (_, None) => {}
    }
    format!("{}{text}", shape.label)
}

/// Undoes [`write`]. A bullet that fits no shape was added by hand, and is its author's.
pub(super) fn read(field: Field, heading: Option<&str>, bullet: &str) -> Item {
    let Some(shape) = Shape::opening(field, heading, bullet) else {
        return Item::new(field, Message, By::Author, quote::undo(bullet));
    };
    let mut item = Item::new(field, shape.kind, shape.by, "");
    item.status = shape.status;
    item.stale = (shape.kind == Check || shape.stale).then_some(shape.stale);
    let mut text = &bullet[shape.label.len()..];
    if let Some((rest, linked, line)) = split_reference(text) {
        (text, item.linked, item.line) = (rest, linked, Some(line));
    }
    if let Some((context, rest)) = split_context(text) {
        if text.starts_with(REFUSED.0) {
            item.kind = Refusal;
        } else if text.starts_with(ASKED.0)
            && item.kind == Instruction
            && !context.contains(['?', '？'])
        {
            item.kind = Decision;
        }
        (item.context, text) = (Some(quote::undo(context)), rest);
    }
    item.text = quote::undo(text);
    item
}

fn split_context(text: &str) -> Option<(&str, &str)> {
    [REFUSED, ASKED, TOLD]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.split_once(close))
}

fn split_reference(text: &str) -> Option<(&str, Option<u32>, u32)> {
    let (rest, reference) = text.strip_suffix(']')?.rsplit_once(" [")?;
    Some(match reference.split_once(':') {
        Some((linked, line)) => (rest, Some(linked.parse().ok()?), line.parse().ok()?),
        None => (rest, None, reference.parse().ok()?),
    })
}
