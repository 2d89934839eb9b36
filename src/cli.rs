//! The command line. Each command's own arguments live beside it.

use clap::{Parser, Subcommand};

use crate::commands;

/// Hand a coding agent's session to the next agent
///
/// passdown reads a session from disk and prints a small, true handoff: the goal, the rules, what
/// was done and verified, and what is open. It needs no model and no network.
#[derive(Debug, Parser)]
#[command(name = "passdown", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) distill: commands::distill::Args,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    List(commands::list::Args),
    Show(commands::show::Args),
    New(Box<commands::new::Args>),
    Resume(commands::resume::Args),
    Check(commands::check::Args),
    Ui(commands::ui::Args),
    Demo(commands::demo::Args),
    #[command(name = crate::clipboard::HOLD, hide = true)]
    HoldClipboard,
}
