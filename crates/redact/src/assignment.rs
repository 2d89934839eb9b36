//! Values given to a secret name in an environment, configuration or code.

use crate::Secret;
use crate::name::{Name, Setting};
use crate::shape::{is_upper_case, is_word, run, skip_blanks};
use crate::value::{Value, is_line_end, quote_length};

/// How far to look for a type before its `=`, or back for the start of a line.
const REACH: usize = 48;

pub(crate) fn value(text: &[u8], name: &Name) -> Option<Secret> {
    if let Some(at) = element_content(text, name).or_else(|| paired_value(text, name)) {
        return name.secret(Value::at(text, at), Setting::Data);
    }
    let (operator, mut at) = operator(text, name.end)?;
    if operator == b':' {
        at = after_type(text, at).unwrap_or(at);
    }
    if let [b'b' | b'r', b'"' | b'\'', ..] = text[at..] {
        at += 1;
    }
    let value = Value::at(text, at);
    let is_tight = operator == b'=' && at == name.end + 1;
    let fills_line = starts_line(&text[..name.start]) && is_line_end(value.rest());
    let is_data = if is_upper_case(name.word) {
        is_tight || fills_line
    } else {
        // Code has this form too, but there the value is a type, or a variable with a similar name.
        let is_plain_word = value.sample().iter().all(|&b| b.is_ascii_lowercase() || b == b'-');
        is_plain_word
            && (fills_line && (is_tight || operator == b':')
                || is_tight && in_parameters(text, name, &value))
    };
    name.secret(value, if is_data { Setting::Data } else { Setting::Unknown })
}

/// The `=` or `:` after a name that ends at `end`, and where the value starts.
pub(crate) fn operator(text: &[u8], end: usize) -> Option<(u8, usize)> {
    let mut at = end + quote_length(&text[end..]);
    match text[at..] {
        [b']', ..] if at > end => at += 1,
        [b'*', b'*', ..] => at += 2,
        _ => {}
    }
    at = skip_blanks(text, at);
    let (operator, length) = match text[at..] {
        [b'=', b'=' | b'~', ..] | [b':', b':' | b'?' | b'+', ..] => return None,
        [b':' | b'?', b'=', ..] | [b'=', b'>', ..] => (b'=', 2),
        // A shell default, `${PASSWORD:-value}`, and Markdown's `**Password:** value`.
        [b':', b'-', ..] => (b':', 2),
        [b':', b'*', b'*', b' ', ..] => (b':', 3),
        [operator @ (b'=' | b':'), ..] => (operator, 1),
        _ => return None,
    };
    let start = skip_blanks(text, at + length);
    // `PASSWORD= command` assigns nothing.
    let is_empty = text[at] == b'='
        && at == end
        && start > at + length
        && is_upper_case(&text[end.saturating_sub(1)..end]);
    (!is_empty).then_some((operator, start))
}

/// The value in `KEY: &str = "…"`.
fn after_type(text: &[u8], at: usize) -> Option<usize> {
    let near = &text[at..text.len().min(at + REACH)];
    let length = run(near, |b| b.is_ascii_alphabetic() || b"&'<>[]| ".contains(&b));
    (near[length..].starts_with(b"= ") && near[..length].ends_with(b" "))
        .then(|| skip_blanks(text, at + length + 1))
}

/// The value in `<password>…</password>`.
fn element_content(text: &[u8], name: &Name) -> Option<usize> {
    let is_tag = text[..name.start].ends_with(b"<") && text[name.end..].starts_with(b">");
    (is_tag && Value::at(text, name.end + 1).rest().starts_with(b"</")).then_some(name.end + 1)
}

/// The value in `name: DB_PASSWORD`, `value: …`, as Kubernetes and ECS write variables.
fn paired_value(text: &[u8], name: &Name) -> Option<usize> {
    let gap = run(&text[name.end..], |b| b.is_ascii_whitespace() || b"\"',".contains(&b));
    let at = name.end + gap;
    if !is_upper_case(name.word) || !text[at..].starts_with(b"value") {
        return None;
    }
    operator(text, at + "value".len()).map(|(_, start)| start)
}

/// Whether only indentation, a list dash or a dotted prefix is left on the last line of `before`.
fn starts_line(before: &[u8]) -> bool {
    let mut before = &before[before.len().saturating_sub(REACH)..];
    if before.ends_with(b".") {
        before = &before
            [..before.iter().rposition(|&b| !is_word(b) && b != b'.').map_or(0, |at| at + 1)];
    }
    let indent = before.iter().rev().take_while(|b| b" \t-+".contains(b)).count();
    matches!(before[..before.len() - indent], [] | [.., b'\n'] | [.., b'\\', b'n'])
}

/// Whether the pair is part of a query or a connection string.
fn in_parameters(text: &[u8], name: &Name, value: &Value) -> bool {
    matches!(text[..name.start], [.., b'?' | b'&' | b';' | b' '])
        && !matches!(value.rest(), [b',' | b')', ..])
}
