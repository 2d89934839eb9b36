//! Standard output carries data. Everything else goes to standard error, as plain text.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use passdown_packet::{Redaction, printable};

pub(crate) fn data(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

pub(crate) fn note(message: impl Display) {
    say("", Style::new(), message);
}

pub(crate) fn hint(message: impl Display) {
    say("hint: ", AnsiColor::Cyan.on_default().bold(), message);
}

pub(crate) fn warn(message: impl Display) {
    say("warning: ", AnsiColor::Yellow.on_default().bold(), message);
}

pub(crate) fn error(error: &anyhow::Error) {
    say("error: ", AnsiColor::Red.on_default().bold(), format_args!("{error:#}"));
}

/// Messages quote paths and titles, which may hold secrets or terminal escapes.
fn say(label: &str, style: Style, message: impl Display) {
    let message = message.to_string();
    let message = printable(&message);
    // There is nowhere left to report a failure to write to standard error.
    let _ =
        writeln!(anstream::stderr(), "{style}{label}{style:#}{}", Redaction::On.apply(&message));
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
