//! `passdown man`: one manual page for every command, generated from their definitions.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::{Cli, EXAMPLES, EXIT_CODES};
use crate::terminal;

/// Print the manual page, as roff
///
/// Read it with `passdown man | man -l -`, or save it as ~/.local/share/man/man1/passdown.1.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Args {}

pub(crate) fn run() -> anyhow::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (man, mut page) = (Man::new(cli.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    page.extend(body(&cli)?.bytes());
    for command in cli.get_subcommands().filter(|command| !command.is_hide_set()) {
        page.extend(format!(".SH \"PASSDOWN {}\"\n", command.get_name().to_uppercase()).bytes());
        page.extend(body(command)?.replace("\n.SH ", "\n.SS ").bytes());
    }
    for (heading, rows) in [("EXAMPLES", &EXAMPLES[..]), ("EXIT STATUS", &EXIT_CODES[..])] {
        let mut section = Roff::new();
        section.control("SH", [heading]);
        for (term, meaning) in rows {
            section.control("TP", []).text([bold(*term)]).text([roman(*meaning)]);
        }
        section.to_writer(&mut page)?;
    }
    Ok(terminal::data(&page)?)
}

/// A command's synopsis, description and options.
fn body(command: &Command) -> io::Result<String> {
    let (man, mut body) = (Man::new(command.clone()), Vec::new());
    man.render_synopsis_section(&mut body)?;
    man.render_description_section(&mut body)?;
    man.render_options_section(&mut body)?;
    Ok(String::from_utf8_lossy(&body).into_owned())
}
