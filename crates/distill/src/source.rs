//! What a packet says about the session that it came from, and what it is called.

use passdown_packet::{Embedded, Field, Kind, Redaction, Source, Stopped, clip, opening};
use passdown_sessions::{Event, Session, Stop};

use crate::passage::Passage;
use crate::prose;
use crate::writer::{self, Writer};

const TITLE_LENGTH: usize = 64;

pub(crate) fn describe(
    session: &Session,
    events: &[Event],
    handle: Option<String>,
    writer: &Writer<'_>,
) -> Source {
    let mut source = named(session, &session.id);
    source.path = session.location.as_ref().map(ToString::to_string);
    source.cwd = writer.root().map(str::to_owned);
    let is_own_directory =
        session.cwd.as_ref().is_none_or(|cwd| cwd.starts_with(writer.root().unwrap_or_default()));
    source.branch = session.branch.clone().filter(|branch| branch != "HEAD" && is_own_directory);
    let seconds =
        session.started.zip(session.ended).map(|(start, end)| end.as_second() - start.as_second());
    source.minutes = seconds.and_then(|seconds| u64::try_from(seconds / 60).ok());
    source.handle = handle;
    source.stopped = Some(match Stop::after(events) {
        Stop::Finished => Stopped::Finished,
        Stop::MidTurn => Stopped::MidTurn,
        Stop::Interrupted => Stopped::Interrupted,
        Stop::UsageLimit => Stopped::UsageLimit,
        Stop::Error => Stopped::Error,
    });
    source
}

pub(crate) fn linked(session: &Session) -> Vec<Source> {
    let source = |file: &passdown_sessions::Linked| {
        let mut source = named(session, &file.id);
        source.path = Some(file.location.to_string());
        source
    };
    session.linked.iter().map(source).collect()
}

fn named(session: &Session, id: &str) -> Source {
    let mut source = Source::default();
    source.agent = session.agent.id().to_owned();
    source.agent_name = session.agent.name().to_owned();
    source.id = id.to_owned();
    source
}

/// The name that the user gave the session, or else the opening of the current objective.
pub(crate) fn heading(session: &Session, passages: &[Passage], redaction: Redaction) -> String {
    let objectives = || passages.iter().filter(|passage| passage.item.field == Field::Objective);
    let current = objectives()
        .find(|passage| passage.item.kind == Kind::Request)
        .or_else(|| objectives().next());
    let words = current.map(|passage| {
        let count = if passage.item.kind == Kind::Decision { 1 } else { 2 };
        let opening: Vec<&str> =
            passage.pieces.iter().take(count).map(|piece| piece.sentence.text.as_str()).collect();
        passage.item.context.clone().unwrap_or_else(|| opening.join(" "))
    });
    title(
        session
            .name
            .as_ref()
            .or(words.as_ref())
            .or(session.title.as_ref())
            .map_or("untitled session", String::as_str),
        redaction,
    )
}

/// One short, redacted line that stands for a message, as in a list of sessions.
pub fn title(message: &str, redaction: Redaction) -> String {
    let own = Embedded::find(message)
        .map(|handoff| handoff.packet.title)
        .unwrap_or_else(|| opening::strip(message));
    let text =
        writer::clean(if own.is_empty() { "Continued from a handoff" } else { &own }, redaction);
    let text = prose::plain(&text[..text.floor_char_boundary(2000)]);
    let line = text.split_whitespace().take(TITLE_LENGTH).collect::<Vec<_>>().join(" ");
    let sentence =
        prose::sentences(&line).next().filter(|sentence| sentence.len() > 24).unwrap_or(&line);
    clip(sentence.trim_start_matches(['#', ' ']).trim_end_matches(['.', ':', '。']), TITLE_LENGTH)
        .into_owned()
}
