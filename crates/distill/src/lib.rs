//! Distils a session's events into a handoff. No I/O, and no knowledge of any agent.

use passdown_packet::{
    By, Field, Handoff, Item, Kind, Mode, Packet, Redaction, Source, Tokens, clip, printable,
};
use passdown_sessions::{Session, What};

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
            handle: None,
        }
    }
}

/// Distils a session. The same session and options give the same handoff.
pub fn distill(session: &Session, options: &Options) -> Handoff {
    let mut packet = Packet::new(options.mode.unwrap_or_default(), "Session");
    let mut source = Source::default();
    source.agent = session.agent.id().to_owned();
    source.agent_name = session.agent.name().to_owned();
    source.id.clone_from(&session.id);
    source.cwd.clone_from(&session.cwd);
    source.path = session.location.as_ref().map(ToString::to_string);
    source.handle.clone_from(&options.handle);
    packet.source = Some(source);
    packet.capacity = options.capacity.unwrap_or(options.budget);
    packet.warnings.clone_from(&session.warnings);
    packet.items.clone_from(&options.typed);
    for (event, rank) in session.events.iter().zip((1..=session.events.len() as u32).rev()) {
        let mut item = match &event.what {
            What::Prompt { text, .. } => Item::new(
                Field::Decisions,
                Kind::Instruction,
                By::User,
                title(text, options.redaction),
            ),
            What::Said { text, .. } => Item::new(
                Field::Transcript,
                Kind::Message,
                By::Agent,
                title(text, options.redaction),
            ),
            What::Edit { path, .. } => Item::new(Field::Files, Kind::File, By::Tool, path),
            _ => continue,
        };
        (item.line, item.rank) = (Some(event.at.line), rank);
        packet.items.push(item);
    }
    packet.seal(options.redaction).fit(options.budget)
}

/// One redacted line that stands for a message, as in a list of sessions.
pub fn title(message: &str, redaction: Redaction) -> String {
    clip(
        &redaction.apply(&printable(message)).split_whitespace().collect::<Vec<_>>().join(" "),
        200,
    )
    .into_owned()
}
