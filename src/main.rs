//! passdown hands a coding agent's session to the next agent.

mod brief;
mod cli;
mod clipboard;
mod commands;
mod editor;
mod files;
mod handoff;
mod locate;
mod lookup;
mod output;
#[allow(dead_code)]
mod saved;
mod terminal;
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
        Some(Command::New(args)) => commands::new::run(&context, &args)?,
        Some(Command::Resume(args)) => commands::resume::run(&context, &args)?,
        Some(Command::Check(args)) => commands::check::run(&args)?,
        Some(Command::Ui(args)) => commands::ui::run(&context, &args)?,
        Some(Command::Demo(args)) => commands::demo::run(&args)?,
        Some(Command::HoldClipboard) => clipboard::hold()?,
    }
    Ok(ExitCode::SUCCESS)
}
