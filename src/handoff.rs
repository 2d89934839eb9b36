//! From a session to a handoff. Every front end comes through here.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use passdown_distill::Options;
use passdown_packet::{By, Field, Handoff, Item, Kind, Mode, Redaction, Tokens};
use passdown_sessions::Session;

use crate::locate::Context;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Handoff")]
pub(crate) struct HandoffArgs {
    /// What the next agent is to do: continue the work, continue the reasoning, or review it
    ///
    /// The default is `handoff`, or `design` if no tool touched a repository.
    #[arg(long, value_parser = mode_parser())]
    pub(crate) mode: Option<Mode>,

    /// Cut the handoff to this many tokens, at four characters each [default: 2500]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) budget: Option<Tokens>,

    /// Warn if the handoff passes the receiver's room of N tokens [default: the budget]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) capacity: Option<Tokens>,

    /// Add your own words for the next agent; they are never cut
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) note: Vec<String>,

    /// Leave secrets in the output
    #[arg(long)]
    pub(crate) no_redact: bool,
}

pub(crate) fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    let named =
        |name: String| Mode::ALL.into_iter().find(|mode| mode.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Mode::ALL.map(Mode::name)).map(named)
}

pub(crate) fn redaction(no_redact: bool) -> Redaction {
    if no_redact { Redaction::Off } else { Redaction::On }
}

impl HandoffArgs {
    pub(crate) fn distill(&self, context: &Context, session: &Session) -> anyhow::Result<Handoff> {
        self.distill_as(session, context.handle(session))
    }

    /// `handle` is what the handoff tells its reader to give `passdown show`.
    pub(crate) fn distill_as(
        &self,
        session: &Session,
        handle: Option<String>,
    ) -> anyhow::Result<Handoff> {
        let mut options = Options::default();
        options.mode = self.mode;
        options.budget = self.budget.unwrap_or(Tokens::DEFAULT_BUDGET);
        options.capacity = self.capacity;
        options.redaction = redaction(self.no_redact);
        options.typed = self.notes().collect();
        options.handle = handle;
        Ok(passdown_distill::distill(session, &options))
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Item> {
        let notes = self.note.iter().filter(|note| !note.trim().is_empty());
        notes.map(|note| Item::new(Field::NextAction, Kind::Note, By::Author, note))
    }
}
