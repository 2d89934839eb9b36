//! Distils a session's events into a handoff. No I/O, and no knowledge of any agent.
//!
//! Each module turns one aspect of the session into [passages](passage): the user's words, the
//! agent's account, the checks, the files, the side effects and an earlier handoff. Selection then
//! takes the pieces of those passages that are worth most until the budget is full.

mod account;
mod checks;
mod cues;
mod effects;
mod files;
mod inherit;
mod loose_ends;
mod modes;
mod passage;
mod paste;
mod prose;
mod reversals;
mod runs;
mod select;
mod shell;
mod source;
mod turns;
mod user;
mod weights;
mod words;
mod writer;

use passdown_packet::{
    By, Field, Handoff, Item, Kind, Mode, Packet, Redaction, Source, Status, Tokens, clip,
};
use passdown_sessions::{Event, Session, What};
use rustc_hash::FxHashSet;

use account::Account;
use files::Edits;
use passage::Passage;
use runs::Run;
use select::Ranking;
use turns::Conversation;
use user::Requests;
use writer::Writer;

pub use source::title;

/// How to distil.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// `None` chooses `design` if no tool touched a repository, and `handoff` otherwise.
    pub mode: Option<Mode>,
    /// The size to which the Markdown is cut.
    pub budget: Tokens,
    /// The receiver's room. The default is the budget.
    pub capacity: Option<Tokens>,
    /// Whether secrets are taken out.
    pub redaction: Redaction,
    /// Typed items, which come first and are never cut.
    pub typed: Vec<Item>,
    /// A typed title, in place of the session's own.
    pub title: Option<String>,
    /// What the handoff tells its reader to give `passdown show`.
    pub handle: Option<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            mode: None,
            budget: Tokens::DEFAULT_BUDGET,
            capacity: None,
            redaction: Redaction::On,
            typed: Vec::new(),
            title: None,
            handle: None,
        }
    }
}

/// Distils a session. The same session and options give the same handoff.
pub fn distill(session: &Session, options: &Options) -> Handoff {
    let mut runs = runs::parse(&session.events);
    let events = &session.events[..Conversation::new(&session.events).length_of_work(&runs)];
    runs.retain(|run| run.index < events.len());
    let writer = Writer::new(session, events, &runs, options.redaction);

    let mut packet = Packet::new(Mode::Handoff, "");
    let mut source = source::describe(session, events, options.handle.clone(), &writer);
    source.branch = effects::last_branch(&runs, &writer).or(source.branch);
    packet.source = Some(source);
    packet.linked = source::linked(session);
    packet.capacity = options.capacity.unwrap_or(options.budget);
    packet.warnings.clone_from(&session.warnings);
    let edits = Edits::collect(events, &runs, &writer);
    let limit = options.budget.characters();
    let mut passages = gather(session, events, &runs, &edits, &writer, limit, &mut packet.linked);

    let has_worked =
        passages.iter().any(|passage| matches!(passage.item.kind, Kind::File | Kind::Check));
    let is_lossy = !session.records_outcomes && session.cwd.is_some();
    packet.mode = options.mode.unwrap_or_else(|| {
        if has_worked || is_lossy { Mode::Handoff } else { modes::default_for(events) }
    });
    modes::apply(packet.mode, &mut passages, &edits);
    reversals::link(&mut passages);
    packet.title = match &options.title {
        Some(title) => options.redaction.apply(title).into_owned(),
        None => source::heading(session, &passages, options.redaction),
    };

    let typed = options.typed.iter().cloned().map(|mut item| {
        item.text = options.redaction.apply(&item.text).into_owned();
        item
    });
    packet.items = typed.collect();
    let total = session.skimmed
        + events.iter().filter(|event| !matches!(event.what, What::Stop { .. })).count();
    let filled = |items: Vec<Item>| {
        let cited: FxHashSet<_> = items
            .iter()
            .filter(|item| item.linked.is_none())
            .filter_map(|item| item.line)
            .collect();
        let mut packet = packet.clone();
        packet.omitted = total.saturating_sub(cited.len());
        packet.items.extend(items);
        packet
    };
    let items =
        Ranking::new(&passages, limit).items(|items| filled(items).markdown_length() <= limit);
    filled(items).seal(options.redaction).fit(options.budget)
}

/// Everything that could go into the handoff.
fn gather(
    session: &Session,
    events: &[Event],
    runs: &[Run<'_>],
    edits: &Edits,
    writer: &Writer<'_>,
    limit: usize,
    linked: &mut Vec<Source>,
) -> Vec<Passage> {
    let conversation = Conversation::new(events);

    let inherited = inherit::find(events);
    let inherits_objective = inherited
        .as_ref()
        .is_some_and(|earlier| earlier.packet.field(Field::Objective).next().is_some());
    let first = conversation.first_request();
    let latest =
        conversation.latest_task(edits, runs, first.filter(|_| !inherits_objective).unwrap_or(0));
    let open = conversation.open_requests();
    let ledger = checks::ledger(events, runs, edits, writer);
    let account = Account {
        conversation: &conversation,
        edits,
        writer,
        fixed: &ledger.fixed,
        requests: open.iter().copied().chain(latest).collect(),
    };
    let opening =
        account.opening(if latest.is_some() { weights::FAILED_CHECK } else { weights::ESSENTIAL });
    let first = first.filter(|_| !inherits_objective && opening.is_empty());
    let requests = Requests { first, latest, open };

    let mut passages = user::passages(&conversation, &requests, writer);
    passages.extend(opening);
    passages.extend(account.passages(limit));
    passages.extend(account.todos(&session.todos));
    passages.extend(ledger.passages);
    passages.extend(effects::passages(events, runs, writer));
    passages.extend(edits.passages(writer));
    if session.records_outcomes {
        let since = conversation.turns.last().map_or(0, |turn| turn.events.start);
        passages.extend(loose_ends::passages(
            runs,
            since,
            conversation.last_word().unwrap_or(0),
            conversation.is_open(),
            writer,
        ));
    }
    passages.extend(loose_ends::failed_tool(events, writer));
    if let Some(inherited) = inherited {
        let earlier = inherited.passages(&conversation, edits, &passages, linked, writer);
        passages.splice(..0, earlier);
    }
    passages.retain(|passage| !passage.pieces.is_empty());
    passages.extend(remarks(session, &passages, conversation.is_open()));
    passages
}

/// What passdown itself has to say, where silence would mislead.
fn remarks(session: &Session, passages: &[Passage], is_open: bool) -> Vec<Passage> {
    let has = |kind| passages.iter().any(|passage| passage.item.kind == kind);
    let remark = |field, text: &str| {
        Passage::remark(Item::new(field, Kind::Note, By::Tool, clip(text, 200)), weights::BLOCKER)
    };
    let mut remarks = Vec::new();
    if !session.records_outcomes {
        remarks.push(remark(
            Field::Completed,
            "This source does not record how commands ended, so nothing here is verified.",
        ));
    } else if has(Kind::File) && !has(Kind::Check) {
        remarks.push(remark(Field::Completed, "No test, build or lint run was seen."));
    }
    let starts_helper = |event: &Event| matches!(&event.what, What::Tool { action, .. } if action.contains("subagent"));
    if has(Kind::File)
        && session.events.iter().any(starts_helper)
        && !session.events.iter().any(|event| event.delegated)
        && session.linked.is_empty()
    {
        let item = Item::new(
            Field::Files,
            Kind::Note,
            By::Tool,
            "Subagents' edits and checks are not in this record.",
        );
        remarks.push(Passage::remark(item, weights::EARLIER_CHECK));
    }
    let has_request = passages.iter().any(|passage| {
        passage.item.kind == Kind::Request && passage.item.status == Some(Status::Open)
    });
    if is_open && !has_request {
        remarks.push(remark(
            Field::NextAction,
            "The agent was still at work on the Objective; carry on from the Transcript.",
        ));
    }
    remarks
}
