//! passdown hands a coding agent's session to the next agent.

mod brief;
mod cli;
mod clipboard;
mod commands;
mod files;
mod handoff;
mod locate;
mod lookup;
mod output;
#[allow(dead_code)]
mod saved;
mod terminal;
#[allow(dead_code)]
mod workspace;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};
use locate::Context;

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(code) => code,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let context = Context::current()?;
    match cli.command {
        None => commands::distill::run(&context, &cli.distill)?,
        Some(Command::List(args)) => commands::list::run(&context, &args)?,
        Some(Command::Show(args)) => commands::show::run(&context, &args)?,
        Some(Command::Demo(args)) => commands::demo::run(&args)?,
        Some(Command::HoldClipboard) => clipboard::hold()?,
    }
    Ok(ExitCode::SUCCESS)
}
