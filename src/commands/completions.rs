//! `passdown completions`: a completion script, generated from the command line's definition.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cli;
use crate::terminal;

/// Print a completion script for your shell
///
/// For bash, add `source <(passdown completions bash)` to ~/.bashrc. The same works for zsh, after
/// `compinit`. For fish, save the script as ~/.config/fish/completions/passdown.fish.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The shell that will load the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let cli = Cli::command();
    // clap_complete would offer the hidden commands too.
    let mut shown = Command::new("passdown")
        .version(env!("CARGO_PKG_VERSION"))
        .args(cli.get_arguments().cloned())
        .subcommands(cli.get_subcommands().filter(|command| !command.is_hide_set()).cloned());
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut shown, "passdown", &mut script);
    Ok(terminal::data(&script)?)
}
