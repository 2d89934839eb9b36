//! passdown hands a coding agent's session to the next agent.

mod cli;
mod commands;
mod files;
mod handoff;
mod locate;
mod lookup;
mod output;
mod terminal;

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
    }
    Ok(ExitCode::SUCCESS)
}
