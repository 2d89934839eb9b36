//! Finds where a value ends, in or out of quotes.

use std::ops::Range;

use crate::marker;
use crate::shape::{is_placeholder, is_word, run};

/// A value is judged by this many bytes. Reading all of each one that is then declined would make
/// `token=token=token=…` quadratic.
pub(crate) const SAMPLE: usize = 64;

/// A candidate secret, without its quotes.
pub(crate) struct Value<'a> {
    text: &'a [u8],
    range: Range<usize>,
    pub(crate) quoted: bool,
}

impl<'a> Value<'a> {
    /// Reads the value at `at`. A quote that is not closed on its line is ignored.
    pub(crate) fn at(text: &'a [u8], at: usize) -> Self {
        let opening = quote_length(&text[at..]);
        let start = at + opening;
        if opening > 0
            && let Some(length) = quoted_length(&text[start..], text[start - 1], opening - 1)
        {
            return Self { text, range: start..start + length, quoted: true };
        }
        Self { text, range: start..start + bare_length(&text[start..], SAMPLE), quoted: false }
    }

    /// The start of the value, which is enough to judge it by.
    pub(crate) fn sample(&self) -> &'a [u8] {
        &self.text[self.range.start..self.range.end.min(self.range.start + SAMPLE)]
    }

    pub(crate) fn end(&self) -> usize {
        self.range.end
    }

    /// What follows the value.
    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.text[self.range.end..]
    }

    /// The whole value, unless it is a placeholder.
    pub(crate) fn secret(self) -> Option<Range<usize>> {
        let start = self.range.start;
        if is_placeholder(self.sample()) {
            return None;
        }
        Some(if self.quoted {
            self.range
        } else {
            start..start + bare_length(&self.text[start..], usize::MAX)
        })
    }
}

/// The length of the quote that `text` starts with, or zero. JSON inside JSON puts one backslash
/// before a quote, and a further layer three.
pub(crate) fn quote_length(text: &[u8]) -> usize {
    let escapes = run(&text[..text.len().min(3)], |b| b == b'\\');
    if matches!(text.get(escapes), Some(b'"' | b'\'' | b'`')) { escapes + 1 } else { 0 }
}

/// Whether `text` starts with the end of a line, real or escaped.
pub(crate) fn is_line_end(text: &[u8]) -> bool {
    matches!(text, [] | [b'\n' | b'\r', ..] | [b'\\', b'n' | b'r', ..])
}

fn quoted_length(text: &[u8], quote: u8, escapes: usize) -> Option<usize> {
    // In `print("password: ", x)` the quote after the name closes a string.
    if matches!(text.first()?, b' ' | b',' | b')' | b';') {
        return None;
    }
    let mut backslashes = 0;
    for (at, &byte) in text.iter().enumerate() {
        if byte == quote && backslashes % (2 * escapes + 2) == escapes {
            return Some(at - escapes);
        }
        if byte == b'\n' || byte == b'\r' {
            return None;
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    None
}

fn bare_length(text: &[u8], limit: usize) -> usize {
    let mut end = 0;
    while end < text.len().min(limit) {
        match &text[end..] {
            // From U+2000 up come typographic punctuation and scripts written without spaces.
            [..=b' ' | b'"' | b'`' | 0xE2.., ..] | [b'<', b'/', ..] => break,
            [b'\\', b'n' | b'r' | b't' | b'"' | b'\'' | b'\\', ..] => break,
            [b'\'', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_alphanumeric) => break,
            [b',' | b';' | b'&', rest @ ..] if starts_next_pair(rest) => break,
            rest => end += marker::length(rest).unwrap_or(1),
        }
    }
    if text[..end].ends_with(b"...") {
        return end;
    }
    end - text[..end].iter().rev().take_while(|b| b".,;:)]}".contains(b)).count()
}

fn starts_next_pair(text: &[u8]) -> bool {
    let name = run(&text[..text.len().min(SAMPLE)], is_word);
    name > 0 && matches!(text.get(name), Some(b'=' | b':')) || text.starts_with(b"& ")
}
