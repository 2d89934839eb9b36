//! Passwords in `scheme://user:password@host`.

use crate::Secret;
use crate::marker;
use crate::shape::{is_one_of, is_placeholder, is_random, run};

/// `colon` is the end of the scheme.
pub(crate) fn password(text: &[u8], colon: usize) -> Option<Secret> {
    let slashes =
        [&b"://"[..], b":\\/\\/"].into_iter().find(|slashes| text[colon..].starts_with(slashes))?;
    let start = colon + slashes.len();
    let rest = &text[start..];
    if marker::length(rest).is_some() {
        return None;
    }
    let user = run(rest, |b| is_inside(b) && !b":/?#[".contains(&b));
    if rest.get(user) != Some(&b':') {
        // Git hosts take a token in place of the user.
        let token = &rest[..rest[..user].iter().position(|&b| b == b'@')?];
        return (token.len() >= 20 && is_random(token))
            .then_some(Secret { range: start..start + token.len(), kind: "token" });
    }
    let from = user + 1;
    let password = &rest[from..from + password_length(&rest[from..])?];
    if is_placeholder(password) || is_one_of(password, "password pass") {
        return None;
    }
    Some(Secret { range: start + from..start + from + password.len(), kind: "password" })
}

/// People paste passwords with `@`, `/` and `#` unescaped, so this reads up to the last `@` before
/// the path, and tells `host:8080/@scope` apart by its port.
fn password_length(text: &[u8]) -> Option<usize> {
    let digits = run(text, |b| b.is_ascii_digit());
    let is_port = (1..=5).contains(&digits) || text.starts_with(b"$") || text.starts_with(b"{");
    let mut last = None;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'@' => last = Some(at),
            b'/' | b'?' | b','
                if last.is_some() || is_port && (digits == 0 && byte == b'/' || at == digits) =>
            {
                break;
            }
            b':' if text[at..].starts_with(b"://") => break,
            _ if !is_inside(byte) => break,
            _ => {}
        }
    }
    last
}

fn is_inside(byte: u8) -> bool {
    byte > b' ' && byte < 0xE2 && !b"\"'`\\".contains(&byte)
}
