//! Decides whether a name says that its value is secret, and how much the value must then prove.

use crate::Secret;
use crate::shape::{
    self, ends_with, has_letter_and_digit, has_symbol, is_one_of, is_random, is_upper_case,
};
use crate::value::Value;

/// A word such as `DB_PASSWORD`, `apiKey` or `--token`.
pub(crate) struct Name<'a> {
    pub(crate) word: &'a [u8],
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) class: Class,
    kind: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    /// Chosen by a person, so it may look like anything.
    Password,
    /// Issued by a machine, so it has some length.
    Credential,
    /// Usually harmless, like `key`: only a long random value counts.
    Ambiguous,
}

/// Whether the place of a value shows that it is data.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Setting {
    /// An option, an environment variable or a line of a configuration file.
    Data,
    /// It could as well be code or prose.
    Unknown,
}

pub(crate) fn classify(text: &[u8], start: usize, end: usize) -> Option<Name<'_>> {
    let word = &text[start..end];
    let stem = without_variant(word);
    // The text before the word counts too, for "API key" and `api.key`.
    let qualified = |noun: &str, qualifiers: &str| {
        let before = &text[..start + stem.len() - noun.len()];
        let before = match before {
            [before @ .., b'_' | b'-' | b'.' | b' '] => before,
            _ => before,
        };
        qualifiers.split(' ').any(|qualifier| ends_with(before, qualifier))
    };
    let is = |noun| ends_with(stem, noun);
    let (class, kind) = match stem.last()?.to_ascii_lowercase() {
        b'd' if is("password") || is("passwd") || is("_pwd") => (Class::Password, "password"),
        b'd' if stem == b"pwd" || stem.ends_with(b"Pwd") => (Class::Password, "password"),
        b'e' if is("passphrase") || is("passcode") => (Class::Password, "password"),
        b'e' if is("secret_key_base") => (Class::Credential, "secret"),
        b'e' if is("-signature") && qualified("signature", "amz goog") => {
            (Class::Credential, "token")
        }
        b's' if is("pass") && qualified("pass", PASS_OWNERS) => (Class::Password, "password"),
        b's' if stem.ends_with(b"_PASS") && !qualified("pass", "to should must all first") => {
            (Class::Password, "password")
        }
        b's' if stem == b"pass" || is("credentials") => (Class::Ambiguous, "secret"),
        b'w' if is("_pw") => (Class::Password, "password"),
        b't' if is("secret") => (Class::Credential, "secret"),
        b't' if is("_pat") || is("_salt") || is("jwt") => (Class::Ambiguous, "secret"),
        b'n' if is("token") && !qualified("token", HARMLESS_TOKENS) => (Class::Credential, "token"),
        b'y' if is("key") && qualified("key", SECRET_KEYS) => (Class::Credential, "key"),
        b'y' if is("key") && !qualified("key", HARMLESS_KEYS) => (Class::Ambiguous, "key"),
        b'a' if is("key-data") => (Class::Credential, "key"),
        b'l' if is("credential") => (Class::Ambiguous, "secret"),
        b'h' if is("auth") => (Class::Ambiguous, "token"),
        b'g' if stem == b"sig" => (Class::Ambiguous, "token"),
        _ => return None,
    };
    Some(Name { word, start, end, class, kind })
}

const PASS_OWNERS: &str = "db_ db smtp mail user admin root ssh redis require store key";
const SECRET_KEYS: &str =
    "api access secret private signing encryption master account auth license subscription role";
const HARMLESS_KEYS: &str =
    "public pub publishable cache idempotency primary foreign partition sort object host";
const HARMLESS_TOKENS: &str = "page next continuation cancel cancellation max eos bos pad design";

/// Drops the tail of `API_KEY_2` and `TOKEN_PROD`.
fn without_variant(word: &[u8]) -> &[u8] {
    const VARIANTS: &str =
        "PROD PRODUCTION DEV STAGING TEST LIVE LOCAL OLD NEW B64 BASE64 HEX VALUE";
    if word.last().is_some_and(u8::is_ascii_lowercase) {
        return word;
    }
    match word.iter().rposition(|&b| b == b'_') {
        Some(at) if is_one_of(&word[at + 1..], VARIANTS) => &word[..at],
        _ => &word[..word.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |at| at + 1)],
    }
}

impl Name<'_> {
    /// The value as a secret, if it is believable under this name.
    pub(crate) fn secret(&self, value: Value, setting: Setting) -> Option<Secret> {
        if !self.admits(&value, setting) {
            return None;
        }
        Some(Secret { range: value.secret()?, kind: self.kind })
    }

    fn admits(&self, value: &Value, setting: Setting) -> bool {
        let sample = value.sample();
        if sample.len() < 3 {
            return false;
        }
        let is_mixed = has_letter_and_digit(sample);
        let is_data = value.quoted || setting == Setting::Data;
        let fits = match self.class {
            Class::Password if is_data => !is_label(sample),
            Class::Password => {
                let is_number = sample.iter().all(u8::is_ascii_digit);
                sample.len() >= 4
                    && (is_mixed || is_number || has_symbol(&sample[1..sample.len() - 1]))
            }
            _ if sample.contains(&b' ') || !sample.is_ascii() => false,
            // To a lexer, a `token` is a word.
            Class::Credential if is_data && !self.word.eq_ignore_ascii_case(b"token") => {
                sample.len() >= 6 && is_mixed || sample.len() >= 8 && !is_label(sample)
            }
            Class::Credential if is_data => sample.len() >= 6 && is_mixed || sample.len() >= 16,
            Class::Credential => {
                sample.len() >= 8 && is_random(sample)
                    || sample.len() >= 8 && is_mixed && !is_identifier(sample)
            }
            Class::Ambiguous => {
                // Hex under a plain `key` is a hash or a UUID far more often than a secret.
                let is_hash = sample.iter().all(|&b| b.is_ascii_hexdigit() || b == b'-');
                let is_base64 = sample.iter().all(|&b| shape::is_word(b) || b"+/=%".contains(&b));
                let is_variable = is_upper_case(self.word) && self.word.contains(&b'_');
                sample.len() >= 16
                    && is_base64
                    && is_random(sample)
                    && (is_variable || !is_hash && !has_words(sample))
            }
        };
        let is_code =
            || shape::is_code(sample) && (setting == Setting::Unknown || is_lookup(sample));
        fits && (value.quoted || !is_code())
    }
}

/// Where data is expected, `john.smith1` is a password. `getenv(…)`, `settings.API_KEY` and
/// `string` are still code.
fn is_lookup(code: &[u8]) -> bool {
    let names_secret =
        ["key", "pass", "token", "secret", "env"].iter().any(|part| shape::contains(code, part));
    let has_bracket = code.iter().any(|b| b"([<{".contains(b));
    code.iter().all(u8::is_ascii_alphanumeric)
        || (has_bracket || names_secret) && !has_letter_and_digit(code)
}

/// Interface text and field names: "Enter your password", `access_token`.
fn is_label(value: &[u8]) -> bool {
    if value.contains(&b' ') {
        return !value.is_ascii()
            || shape::contains(value, "password")
            || value[0].is_ascii_uppercase() && !has_letter_and_digit(value) && !has_symbol(value);
    }
    let is_cjk = value.iter().any(|&b| b >= 0xE3) && !has_letter_and_digit(value);
    is_cjk
        || is_one_of(
            value,
            "password password: passphrase new-password current-password api_key api-key apikey x-api-key \
             access_token accesstoken refresh_token refreshtoken auth_token authtoken client_secret",
        )
}

/// `oauth2Token`, `token_v2`: a digit or two in a name that otherwise is words.
fn is_identifier(value: &[u8]) -> bool {
    value.iter().all(|&b| b.is_ascii_alphanumeric() || b == b'_')
        && value.iter().filter(|b| b.is_ascii_digit()).count() < 3
}

/// Prefixed ids such as `msg_01AbC…` and `build-3f9c…`.
fn has_words(value: &[u8]) -> bool {
    let head = shape::run(value, |b| b.is_ascii_lowercase());
    head >= 3 && matches!(value.get(head), Some(b'_' | b'-' | b'/'))
}
