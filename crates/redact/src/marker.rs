//! Writes and recognises `[REDACTED:kind]`.

use crate::Secret;
use crate::shape::run;

/// Stands for a text that could not be cleaned piece by piece.
pub(crate) const WHOLE_TEXT: &str = "[REDACTED:whole-text]";

const OPENING: &str = "[REDACTED:";
const MAX_KIND: usize = 32;

/// The length of the marker that `text` starts with.
pub(crate) fn length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(OPENING.as_bytes())?;
    let kind = run(&rest[..rest.len().min(MAX_KIND)], |b| b.is_ascii_lowercase() || b == b'-');
    (kind > 0 && rest.get(kind) == Some(&b']')).then_some(OPENING.len() + kind + 1)
}

/// Puts one marker over each group of overlapping secrets. The earliest names the group, and on a
/// tie the one listed first. `None` means that a rule cut through a character.
pub(crate) fn replace(text: &str, mut secrets: Vec<Secret>) -> Option<String> {
    secrets.sort_by_key(|secret| secret.range.start);
    let mut output = String::with_capacity(text.len());
    let mut copied = 0;
    for Secret { range, kind } in secrets {
        if range.start >= copied {
            output.extend([text.get(copied..range.start)?, OPENING, kind, "]"]);
        }
        copied = copied.max(range.end);
    }
    output.push_str(text.get(copied..)?);
    Some(output)
}
