//! Plain statements: "the password is Xy7!kq2z".

use crate::Secret;
use crate::name::{Class, Name, Setting};
use crate::shape::{
    self, has_letter_and_digit, has_symbol, is_one_of, is_random, is_word, run, skip_blanks,
};
use crate::value::Value;

/// Enough for "password for the staging database is now …".
const MAX_WORDS: usize = 7;

pub(crate) fn statement(text: &[u8], name: &Name) -> Option<Secret> {
    let mut at = name.end;
    let mut is_stated = false;
    let mut in_phrase = false;
    for _ in 0..MAX_WORDS {
        let start = skip_blanks(text, at);
        if start == at {
            return None;
        }
        let value = Value::at(text, start);
        let sample = value.sample();
        if (is_stated || !in_phrase) && is_clearly_secret(sample, name.class, is_stated) {
            return name.secret(value, Setting::Data);
        }
        at = start
            + run(&text[start..text.len().min(start + 64)], |b| is_word(b) || b"@.:".contains(&b));
        if is_one_of(sample, "is was to be now still") || text[start..at].ends_with(b":") {
            is_stated = true;
        } else if !is_stated && is_one_of(sample, "for of on") {
            in_phrase = true;
        } else if !is_one_of(sample, "set changed reset") && (is_stated || !in_phrase) {
            return None;
        }
    }
    None
}

/// The same statement in Chinese, Japanese or Korean, where no space sets the word apart.
pub(crate) fn after_cjk_name(text: &[u8], at: usize) -> Option<Secret> {
    let mut rest = strip_any(&text[at..], &["密码", "密碼", "パスワード", "비밀번호"])?;
    for _ in 0..3 {
        rest =
            strip_any(rest, &["是", "为", "為", "は", "는", "：", ":", "=", " "]).unwrap_or(rest);
    }
    let value = Value::at(text, text.len() - rest.len());
    if !is_clearly_secret(value.sample(), Class::Password, true) {
        return None;
    }
    Some(Secret { range: value.secret()?, kind: "password" })
}

fn strip_any<'a>(text: &'a [u8], prefixes: &[&str]) -> Option<&'a [u8]> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_bytes()))
}

fn is_clearly_secret(value: &[u8], class: Class, is_stated: bool) -> bool {
    if value.len() < 6
        || !has_letter_and_digit(value)
        || value.contains(&b' ')
        || !value.is_ascii()
        || shape::is_code(value)
    {
        return false;
    }
    if class != Class::Password {
        return value.len() >= 16 && is_random(value);
    }
    // "The password is base64-encoded", "… is 16+ characters".
    let first_word = &value[..run(value, |b| b.is_ascii_alphanumeric())];
    let is_term =
        is_one_of(
            first_word,
            "base64 sha256 sha512 argon2 argon2id pbkdf2 oauth2 aes256 utf aes sha",
        ) || first_word.len() < 4 && first_word.iter().all(u8::is_ascii_digit) && !is_random(value);
    !is_term && (has_symbol(value) || is_random(value) || is_stated && !value.contains(&b'/'))
}
