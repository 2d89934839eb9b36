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
    To(commands::to::Args),
    List(commands::list::Args),
    Show(commands::show::Args),
    New(Box<commands::new::Args>),
    Resume(commands::resume::Args),
    Check(commands::check::Args),
    Ui(commands::ui::Args),
    /// Set up skills, hooks and the MCP server for your agents
    ///
    /// It shows the changes and asks first. Everything else in a settings file stays as it is.
    Install(commands::install::Args),
    /// Remove what `install` added
    Uninstall(commands::install::Args),
    Doctor(commands::doctor::Args),
    Hook(commands::hook::Args),
    Mcp(commands::mcp::Args),
    Demo(commands::demo::Args),
    #[command(name = crate::clipboard::HOLD, hide = true)]
    HoldClipboard,
}
