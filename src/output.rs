//! Renders a handoff in the chosen format, and sends it where the user asked.

use std::path::{Path, PathBuf};

use anyhow::bail;
use passdown_packet::{Handoff, counted};

use crate::{files, terminal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Markdown, for an agent or a person to read
    #[default]
    #[value(alias = "markdown")]
    Md,
    /// JSON, the exact form
    Json,
    /// The frame that `badger continue` reads
    Badger,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// The format to write
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,

    /// Write to this file, readable by you alone, instead of standard output
    #[arg(short, long, value_name = "PATH")]
    pub(crate) output: Option<PathBuf>,
}

impl Format {
    pub(crate) fn render(self, handoff: &Handoff) -> anyhow::Result<Vec<u8>> {
        Ok(match self {
            Format::Md => handoff.to_markdown().into_bytes(),
            Format::Json => handoff.to_json().into_bytes(),
            Format::Badger => handoff.to_frame()?.into_bytes(),
        })
    }
}

impl OutputArgs {
    /// The file to write, or `None` for standard output.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    pub(crate) fn deliver(&self, handoff: &Handoff) -> anyhow::Result<()> {
        let bytes = self.format.render(handoff)?;
        match self.path() {
            Some(path) => {
                refuse_own_source(handoff, path)?;
                files::write_private(path, &bytes)?;
                terminal::note(format_args!("Wrote {}", path.display()));
            }
            None => terminal::data(&bytes)?,
        }
        report(handoff);
        Ok(())
    }
}

/// Tells the user about the handoff's size, its secrets and its warnings.
pub(crate) fn report(handoff: &Handoff) {
    handoff.warnings().iter().for_each(terminal::warn);
    let estimate = handoff.estimate();
    terminal::note(format_args!(
        "An estimated {} of {} tokens; {} redacted",
        estimate.tokens,
        estimate.capacity,
        counted(handoff.redactions(), "secret"),
    ));
}

fn refuse_own_source(handoff: &Handoff, path: &Path) -> anyhow::Result<()> {
    let packet = handoff.packet();
    let mut sources =
        packet.source.iter().chain(&packet.linked).filter_map(|source| source.path.as_ref());
    if let Ok(target) = path.canonicalize()
        && sources
            .any(|source| Path::new(source).canonicalize().is_ok_and(|source| source == target))
    {
        bail!("{} is the session itself, and would be lost; choose another path", path.display());
    }
    Ok(())
}
