//! `passdown show`: the original records behind a handoff.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, bail};
use clap::builder::NonEmptyStringValueParser;
use passdown_packet::{Redaction, counted};
use passdown_sessions::{Agent, Input};

use super::demo;
use crate::locate::Context;
use crate::lookup::{self, Form};
use crate::saved::conversation::Conversation;
use crate::{handoff, terminal};

/// Print a session's original record in full, or search the session
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A session file, `-` for standard input, an id or the start of one
    session: PathBuf,

    /// The line that a handoff cites: `141`, or `2:141` for a linked file
    #[arg(required_unless_present = "grep", conflicts_with = "grep")]
    line: Vec<Reference>,

    /// List the lines that hold this text, in any letter case
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    grep: Option<String>,

    /// Print the record as it is stored, with its ids and escapes
    #[arg(long, conflicts_with = "grep")]
    raw: bool,

    /// Take only this agent's sessions
    #[arg(long, value_name = "AGENT")]
    from: Option<Agent>,

    /// Leave secrets in the output
    #[arg(long)]
    no_redact: bool,
}

/// A line reference as a handoff prints it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub(crate) linked: Option<usize>,
    pub(crate) line: u32,
}

impl FromStr for Reference {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Reference, Self::Err> {
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|n: &u32| *n > 0)
                .ok_or("expected a line such as 141 or 2:141; lines start at 1")
        };
        let text = text.trim_matches(['[', ']']);
        Ok(match text.split_once(':') {
            Some((linked, line)) => {
                Reference { linked: Some(number(linked)? as usize), line: number(line)? }
            }
            None => Reference { linked: None, line: number(text)? },
        })
    }
}

impl Reference {
    /// The record that this names, in the session or in a file that it links to.
    pub(crate) fn record(
        self,
        input: &Input,
        form: Form,
        redaction: Redaction,
    ) -> anyhow::Result<String> {
        let Some(index) = self.linked else {
            return lookup::record(input, self.line, form, redaction);
        };
        let linked = input.read(None)?.linked;
        let file = linked.get(index - 1).with_context(|| {
            format!(
                "the session has {}; for an earlier hop, use the command that the handoff gives for [{index}:n]",
                counted(linked.len(), "linked file")
            )
        })?;
        lookup::record(&Input::open(&file.location)?, self.line, form, redaction)
    }
}

/// Where the records are: in a session and the files that it links to, or in a packet's ZIP.
enum Records {
    Session(Box<Input>),
    Zip(Conversation),
}

impl Records {
    fn open(context: &Context, args: &Args) -> anyhow::Result<Records> {
        if args.session == Path::new(demo::NAME) && !args.session.is_file() {
            return Ok(Records::Session(demo::input()?.into()));
        }
        Ok(match Conversation::open(&args.session)? {
            Some(zip) => Records::Zip(zip),
            None => Records::Session(context.open(&args.session, args.from)?.input.into()),
        })
    }

    fn record(&self, at: Reference, form: Form, redaction: Redaction) -> anyhow::Result<String> {
        match self {
            Records::Session(input) => at.record(input, form, redaction),
            Records::Zip(zip) => lookup::record(&zip.input(at.linked)?, at.line, form, redaction),
        }
    }

    /// Visits each file, with what stands before its line numbers.
    fn each(
        &self,
        mut visit: impl FnMut(&Input, String) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let linked: Box<dyn Iterator<Item = anyhow::Result<Input>>> = match self {
            Records::Session(input) => {
                visit(input, String::new())?;
                let linked = input.read(None).map(|session| session.linked).unwrap_or_default();
                Box::new(linked.into_iter().map(|file| Ok(Input::open(&file.location)?)))
            }
            Records::Zip(zip) => {
                visit(&zip.input(None)?, String::new())?;
                Box::new((1..=zip.linked()).map(|index| zip.input(Some(index))))
            }
        };
        linked.zip(1..).try_for_each(|(input, index)| visit(&input?, format!("{index}:")))
    }
}

pub(crate) fn run(context: &Context, args: &Args) -> anyhow::Result<()> {
    let records = Records::open(context, args)?;
    let redaction = handoff::redaction(args.no_redact);
    if let Some(text) = &args.grep {
        return grep(&records, text, redaction);
    }
    let form = if args.raw { Form::Raw } else { Form::Readable };
    for (index, reference) in args.line.iter().enumerate() {
        let separator = if index > 0 { "\n" } else { "" };
        let record = records.record(*reference, form, redaction)?;
        terminal::data(format!("{separator}{record}").as_bytes())?;
    }
    Ok(())
}

fn grep(records: &Records, text: &str, redaction: Redaction) -> anyhow::Result<()> {
    let mut hits = 0;
    records.each(|input, prefix| {
        let mut written = Ok(());
        lookup::search(input, text, redaction, |hit| {
            hits += 1;
            written =
                terminal::data(format!("[{prefix}{}] {}\n", hit.line, hit.excerpt).as_bytes());
            written.is_ok()
        })?;
        Ok(written?)
    })?;
    if hits == 0 {
        bail!("no line holds `{text}`; try fewer words");
    }
    Ok(())
}
