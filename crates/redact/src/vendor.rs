//! Keys and tokens that their issuer gave a recognisable shape.

use std::ops::Range;

use crate::Secret;
use crate::shape::{is_random, is_sample, is_word, run};

struct Format {
    prefix: &'static str,
    kind: &'static str,
    body: Body,
}

/// What must follow a prefix.
#[derive(Clone, Copy)]
enum Body {
    /// The prefix is proof enough, given this many bytes. The lengths are below the real ones,
    /// because agents clip tool output.
    Any(usize),
    /// The prefix also starts ordinary names, so this many bytes must look random.
    Random(usize),
    /// Like `Random`, with dots between parts.
    Dotted(usize),
    /// Like `Random`, in standard base64 or as a path.
    Slashed(usize),
    /// Exactly this many capitals and digits.
    Capitals(usize),
    Jwt,
}

macro_rules! formats {
    ($($kind:literal: $($prefix:literal)|+ => $body:expr;)+) => {
        &[$($(Format { prefix: $prefix, kind: $kind, body: $body },)+)+]
    };
}

/// The first match wins, so a prefix comes before any shorter one that it starts with.
const FORMATS: &[Format] = {
    use Body::{Any, Capitals, Dotted, Jwt, Random, Slashed};
    formats! {
        "anthropic-key": "sk-ant-" => Any(16);
        "openrouter-key": "sk-or-v1-" => Any(12);
        "openai-key": "sk-proj-" | "sk-svcacct-" | "sk-admin-" => Any(16);
        "api-key": "sk-" => Random(20);
        "stripe-key": "sk_live_" | "sk_test_" | "rk_live_" | "rk_test_" => Any(12);
        "api-key": "sk_" => Random(32);
        "webhook-secret": "whsec_" => Any(16);
        "github-token": "ghp_" | "gho_" | "ghu_" | "ghs_" | "ghr_" | "github_pat_" => Any(16);
        "gitlab-token": "glpat-" | "glrt-" | "gldt-" | "glptt-" | "glcbt-" | "gloas-" => Dotted(16);
        "aws-key": "AKIA" | "ASIA" | "ABIA" => Capitals(16);
        "aws-key": "ABSK" => Slashed(100);
        "google-key": "AIza" => Any(30);
        "google-key": "GOCSPX-" => Any(16);
        "google-token": "ya29." => Dotted(20);
        "google-token": "1//0" => Random(30);
        "slack-token": "xoxb-" | "xoxp-" | "xoxa-" | "xoxr-" | "xoxs-" | "xoxc-" | "xoxe-" | "xapp-" => Any(16);
        "webhook": "hooks.slack.com/services/" | "discord.com/api/webhooks/" | "discordapp.com/api/webhooks/" => Slashed(24);
        "supabase-key": "sbp_" | "sb_secret_" => Any(20);
        "npm-token": "npm_" => Random(30);
        "pypi-token": "pypi-AgE" => Any(16);
        "crates-token": "cio" => Random(32);
        "rubygems-token": "rubygems_" => Random(32);
        "docker-token": "dckr_pat_" | "dckr_oat_" => Any(16);
        "hugging-face-token": "hf_" => Random(30);
        "groq-key": "gsk_" => Random(30);
        "xai-key": "xai-" => Random(30);
        "perplexity-key": "pplx-" => Random(30);
        "replicate-token": "r8_" => Random(30);
        "nvidia-key": "nvapi-" => Random(30);
        "langsmith-key": "lsv2_" => Random(30);
        "pinecone-key": "pcsk_" => Random(30);
        "tavily-key": "tvly-" => Random(20);
        "sendgrid-key": "SG." => Dotted(40);
        "resend-key": "re_" => Random(30);
        "shopify-token": "shpat_" | "shpss_" | "shpca_" | "shppa_" => Any(24);
        "digitalocean-token": "dop_v1_" | "doo_v1_" | "dor_v1_" => Any(24);
        "linear-key": "lin_api_" | "lin_oauth_" => Any(24);
        "notion-token": "ntn_" | "secret_" => Random(40);
        "atlassian-token": "ATATT3" => Slashed(40);
        "figma-token": "figd_" => Any(24);
        "postman-key": "PMAK-" => Any(24);
        "sentry-token": "sntrys_" | "sntryu_" => Slashed(24);
        "grafana-token": "glsa_" | "glc_" => Slashed(30);
        "vault-token": "hvs." | "hvb." => Random(20);
        "doppler-token": "dp.pt." | "dp.st." => Dotted(30);
        "databricks-token": "dapi" => Random(32);
        "planetscale-token": "pscale_tkn_" | "pscale_pw_" => Dotted(24);
        "netlify-token": "nfp_" => Random(30);
        "vercel-token": "vcp_" | "vck_" => Random(24);
        "fly-token": "fm2_" => Slashed(40);
        "tailscale-key": "tskey-" => Random(20);
        "age-key": "AGE-SECRET-KEY-1" => Any(24);
        "jwt": "eyJ" => Jwt;
    }
};

/// Candidates are judged by this many bytes, which bounds the cost of declining one.
const SAMPLE: usize = 128;

/// Marks the first three bytes of every prefix, so most positions cost a single look-up. Two bytes
/// are too few: `re`, `se` and `li` are everywhere.
static OPENINGS: [bool; 1 << SLOT_BITS] = {
    let mut table = [false; 1 << SLOT_BITS];
    let mut index = 0;
    while index < FORMATS.len() {
        let prefix = FORMATS[index].prefix.as_bytes();
        table[slot([prefix[0], prefix[1], prefix[2]])] = true;
        index += 1;
    }
    // A Telegram token is recognised at the colon after the bot's number.
    table[slot(*b":AA")] = true;
    table
};

const SLOT_BITS: u32 = 14;

/// Fibonacci hashing.
const fn slot([a, b, c]: [u8; 3]) -> usize {
    (u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

pub(crate) fn find(text: &[u8], found: &mut Vec<Secret>) {
    let mut covered = 0;
    for (at, opening) in text.array_windows().enumerate() {
        if OPENINGS[slot(*opening)]
            && at >= covered
            && let Some(secret) = token_at(text, at)
        {
            covered = secret.range.end;
            found.push(secret);
        }
    }
}

fn token_at(text: &[u8], at: usize) -> Option<Secret> {
    if text[at..].starts_with(b":AA") {
        return telegram(text, at).map(|range| Secret { range, kind: "telegram-token" });
    }
    let rest = &text[at..];
    let starts_word = starts_word(&text[..at]);
    // Inside a word only a prefix with a separator is telling, and most words have none in reach.
    if !starts_word && !rest.iter().take(7).any(|b| matches!(b, b'_' | b'-')) {
        return None;
    }
    FORMATS.iter().find_map(|format| {
        let prefix = format.prefix.as_bytes();
        if prefix[0] != rest[0] || prefix[1] != rest[1] {
            return None;
        }
        let body = rest.strip_prefix(prefix)?;
        let is_telling = matches!((format.body, prefix), (Body::Any(_), [.., b'_' | b'-']));
        if !(starts_word || is_telling && is_random(word_sample(body))) {
            return None;
        }
        let length = format.body.length(body)?;
        // A webhook's host says which service it was, and is no secret.
        let start = if prefix.ends_with(b"/") { at + prefix.len() } else { at };
        Some(Secret { range: start..at + prefix.len() + length, kind: format.kind })
    })
}

fn word_sample(text: &[u8]) -> &[u8] {
    &text[..run(&text[..text.len().min(SAMPLE)], is_word)]
}

/// An escape (`\n`, `%3D`, `\u003d`, a terminal colour) ends in a letter or digit, but separates.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] => true,
        [.., b'[' | b';', b'0'..=b'9', b'm']
        | [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

impl Body {
    fn length(self, text: &[u8]) -> Option<usize> {
        let is_inside = |b: u8| match self {
            Self::Any(_) | Self::Random(_) => is_word(b),
            Self::Dotted(_) | Self::Jwt => is_word(b) || b == b'.',
            Self::Slashed(_) => is_word(b) || b"+/=".contains(&b),
            Self::Capitals(_) => b.is_ascii_alphanumeric(),
        };
        let sample = &text[..run(&text[..text.len().min(SAMPLE)], is_inside)];
        let fits = match self {
            Self::Any(least) => sample.len() >= least && !is_words(sample),
            Self::Random(least) | Self::Dotted(least) | Self::Slashed(least) => {
                sample.len() >= least && is_opaque(sample)
            }
            Self::Capitals(length) => {
                sample.len() == length && !sample.iter().any(u8::is_ascii_lowercase)
            }
            // Any base64 JSON starts with `eyJ`, but a JWT's header is followed by a dot.
            Self::Jwt => {
                let header = run(&text[..text.len().min(SAMPLE)], is_word);
                let names_algorithm =
                    [&b"hbGci"[..], b"0eXAi", b"raWQi"].iter().any(|field| text.starts_with(field));
                header >= 8
                    && (sample[header..].starts_with(b".ey")
                        || names_algorithm && sample.len() >= 40)
            }
        };
        if !fits || is_sample(sample) && !is_random(sample) {
            return None;
        }
        let length = run(text, is_inside);
        Some(length - text[..length].iter().rev().take_while(|&&b| b == b'.').count())
    }
}

/// `sk-ant-api-key-goes-here`, `ghp_token_from_settings`.
fn is_words(body: &[u8]) -> bool {
    body.split(|b| matches!(b, b'-' | b'_')).all(|word| {
        word.len() < 12
            && !is_random(word)
            && word.iter().filter(|b| b.is_ascii_digit()).count() < 5
    })
}

/// Whether one unbroken part is random, or too long to be a word. Names fail this, even
/// `npm_config_user_agent_v2` and `reactQueryDevtoolsPanelOptions`.
fn is_opaque(body: &[u8]) -> bool {
    let count = |part: &[u8], test: fn(&u8) -> bool| part.iter().filter(|b| test(b)).count();
    let is_dense = |part: &[u8]| {
        count(part, u8::is_ascii_digit) >= 4
            || count(part, u8::is_ascii_uppercase) * 3 >= part.len()
    };
    let is_mixed_case =
        count(body, u8::is_ascii_uppercase) > 0 && count(body, u8::is_ascii_lowercase) > 0;
    is_mixed_case && is_random(body)
        || body
            .split(|b| !b.is_ascii_alphanumeric())
            .any(|part| part.len() >= 16 && (is_random(part) || is_dense(part)))
}

/// `123456789:AA…`, also straight after `bot` in an API address.
fn telegram(text: &[u8], colon: usize) -> Option<Range<usize>> {
    let digits = text[..colon].iter().rev().take_while(|b| b.is_ascii_digit()).count();
    if !(6..=12).contains(&digits) {
        return None;
    }
    let length = run(&text[colon + 1..], is_word);
    (length >= 30).then_some(colon - digits..colon + 1 + length)
}
