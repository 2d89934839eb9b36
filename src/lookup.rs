//! Looks up original records. What comes back is redacted and safe to print.

use anyhow::bail;
use passdown_packet::{Redaction, clip, counted, printable};
use passdown_sessions::{Input, Record};

/// The characters shown before a match, and in all.
const BEFORE_MATCH: usize = 80;
const EXCERPT: usize = 240;

/// A record that holds the text that was searched for.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Hit {
    pub(crate) line: u32,
    pub(crate) excerpt: String,
}

/// How a record is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Readable,
    Raw,
}

pub(crate) fn record(
    input: &Input,
    line: u32,
    form: Form,
    redaction: Redaction,
) -> anyhow::Result<String> {
    let mut found = None;
    let count = input.records(|record| {
        if (record.line..=record.last_line).contains(&line) {
            let text =
                if form == Form::Raw { format!("{}\n", record.raw) } else { record.readable() };
            found = Some(redaction.apply(&printable(&text)).into_owned());
        }
        found.is_none()
    })?;
    match found {
        Some(text) => Ok(text),
        None => bail!(
            "there is no line {line}: the session has {}; search it with --grep TEXT",
            counted(count as usize, "line")
        ),
    }
}

/// Visits each record that holds `text`, in any letter case, until `visit` returns false.
///
/// The search runs on redacted text, so that it cannot be used to guess a secret.
pub(crate) fn search(
    input: &Input,
    text: &str,
    redaction: Redaction,
    mut visit: impl FnMut(Hit) -> bool,
) -> anyhow::Result<()> {
    let wanted = text.to_lowercase();
    // JSON never escapes a plain word, so a record without this one need not be decoded.
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric());
    let word = words
        .max_by_key(|word| word.len())
        .filter(|_| !wanted.contains("redacted"))
        .unwrap_or_default();
    let word = memchr::memmem::Finder::new(word);
    input.records(|record: Record<'_>| {
        if word.find(record.raw.to_ascii_lowercase().as_bytes()).is_none() {
            return true;
        }
        let readable = record.readable();
        let excerpt = excerpt(&redaction.apply(&printable(&readable)), &wanted);
        excerpt.is_none_or(|excerpt| visit(Hit { line: record.line, excerpt }))
    })?;
    Ok(())
}

fn excerpt(text: &str, wanted: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let before = &lower[..lower.find(wanted)?];
    let line = text.split('\n').nth(before.matches('\n').count())?;
    let column = before.rsplit('\n').next()?.chars().count();
    let skipped = column.saturating_sub(BEFORE_MATCH);
    let rest: String = line.chars().skip(skipped).take(EXCERPT + 1).collect();
    Some(format!("{}{}", if skipped > 0 { "…" } else { "" }, clip(rest.trim(), EXCERPT)))
}
