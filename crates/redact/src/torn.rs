//! Half a secret, at the end of a text that broke off.
//!
//! No rule knows a key by its first few characters, or a URL's password before its `@`. So the
//! text is carried on as a secret would go on, and the ordinary rules are asked.

use std::borrow::Cow;

use crate::shape::is_random;
use crate::{Secret, marker, scan};

/// How far before the end the words that introduce a secret are looked for.
const REACH: usize = 512;
/// Random in any key's alphabet, and as long as the longest key's least length.
const FILLER: &str = "Q7Z2V9X4M1C8Y3K6B5R0T7L2P9W4N1D8H3F6J5G0S7A2E9U4Q1Z8V3X6M5C0Y7K2B9R4T1L8P3W6N5D0H7F2J9G4S1A8E3U6Q5Z0";
/// Ends a URL's password, and a value in any quotes.
const CLOSING: &str = r#"@host\"'""#;
/// The one kind of key that is known by its exact length is AWS's.
const EXACT_LENGTH: usize = 20;

/// Replaces the end of a text that broke off, if a secret may have begun there.
///
/// Other secrets stay, for [`redact`](crate::redact).
///
/// ```
/// let torn = passdown_redact::redact_torn_end("psql postgres://app:hunt");
/// assert_eq!(torn, "psql postgres://app:[REDACTED:password]");
/// ```
pub fn redact_torn_end(text: &str) -> Cow<'_, str> {
    let start = text.ceil_char_boundary(text.len().saturating_sub(REACH));
    // The cut may have fallen inside a character or an escape.
    let end = text[start..].trim_end_matches(['\u{fffd}', '\\']);
    let word = end.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
    let found = [FILLER, &FILLER[..EXACT_LENGTH.saturating_sub(word)]]
        .into_iter()
        .flat_map(|filler| scan::secrets([end, filler, CLOSING].concat().as_bytes()))
        .filter(|Secret { range, .. }| range.start < end.len() && range.end > end.len())
        .filter(|secret| end.split_at_checked(secret.range.start).is_some_and(is_suspect))
        .min_by_key(|secret| secret.range.start);
    let Some(Secret { range, kind }) = found else { return Cow::Borrowed(text) };
    let secret = Secret { range: start + range.start..text.len(), kind };
    Cow::Owned(marker::replace(text, vec![secret]).unwrap_or_else(|| marker::WHOLE_TEXT.to_owned()))
}

/// A text may well be whole and end in a host, a port or a word: "the token is expired".
fn is_suspect((before, half): (&str, &str)) -> bool {
    if before.ends_with("//") {
        is_random(half.as_bytes())
    } else if before.ends_with([':', '=', '"', '\'']) {
        half.parse::<u16>().is_err() && marker::length(half.as_bytes()).is_none()
    } else {
        half.bytes().skip(1).any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && marker::length(half.as_bytes()).is_none()
    }
}
