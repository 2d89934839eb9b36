//! Walks a text word by word and offers each word to the rules.
//!
//! Time stays linear because a rule that declines has read a bounded stretch (or one that no later
//! word reads again), and the walk resumes near the end of whatever a rule accepts.

use crate::command::Program;
use crate::shape::{is_word, run};
use crate::value::SAMPLE;
use crate::{Secret, assignment, command, header, marker, name, private_key, prose, url, vendor};

/// Finds every secret. The ranges may overlap.
pub(crate) fn secrets(text: &[u8]) -> Vec<Secret> {
    let mut found = Vec::new();
    // Shapes go first and on their own, so that they name the marker and no other rule's idea of
    // where a value ends can hide them.
    vendor::find(text, &mut found);
    private_key::find(text, &mut found);
    by_context(text, &mut found);
    found
}

fn by_context(text: &[u8], found: &mut Vec<Secret>) {
    let mut program = None;
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        if rest[0] == b' ' {
            at += 1;
            continue;
        }
        let (length, secret) = if is_word(rest[0]) {
            let length = run(rest, is_word);
            let secret = after_word(text, at, at + length, program);
            program = Program::after(program, &rest[..length], &rest[length..]);
            (length, secret)
        } else {
            match rest {
                [b'[', ..] => (marker::length(rest).unwrap_or(1), None),
                [b'\\', b'\r', b'\n', ..] | [b'\\', b'\\', b'n', ..] => (3, None),
                [b'\\', b'\n' | b'r' | b't', ..] => (2, None),
                [b'\\', b'n', ..] | [b'&', b'&', ..] | [b'|', b' ', ..] => {
                    program = None;
                    (2, None)
                }
                [b'\n', ..] => {
                    program = None;
                    (1, None)
                }
                [0xE0..=0xEF, ..] => (3, prose::after_cjk_name(text, at)),
                _ => (1, None),
            }
        };
        at += length;
        if let Some(secret) = secret {
            // The end of a value is read again, as it may introduce the next secret:
            // `--password mysql -pX`.
            at = at.max(secret.range.start).max(secret.range.end.saturating_sub(SAMPLE));
            found.push(secret);
        }
    }
}

fn after_word(text: &[u8], start: usize, end: usize, program: Option<Program>) -> Option<Secret> {
    if text[end..].starts_with(b":/") || text[end..].starts_with(b":\\/") {
        return url::password(text, end);
    }
    if text[start] == b'-'
        && let Some(secret) = command::option_value(text, start, end, program)
    {
        return Some(secret);
    }
    if let Some(secret) = header::credentials(text, start, end) {
        return Some(secret);
    }
    let name = name::classify(text, start, end)?;
    assignment::value(text, &name).or_else(|| prose::statement(text, &name))
}
