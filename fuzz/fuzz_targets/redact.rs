//! Redaction settles, and no text around a key keeps it from being found.
#![no_main]

use libfuzzer_sys::fuzz_target;
use passdown_redact::{count, redact, redact_torn_end};

const BODY: &str = "Zq8vN3kTb7Rw2LmX5cYh9DfJ4sGp6AeU1oKi";

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let redacted = redact(&text);
    assert_eq!(redact(&redacted), redacted);
    assert!(redacted == text || count(&redacted) > 0);
    let mended = redact_torn_end(&text);
    assert!(mended == text || mended.ends_with(']') && !mended.ends_with("whole-text]"));

    // The fuzzer learns the strings that are compared, and may copy the key without its prefix.
    if !text.contains(&BODY[..8]) {
        let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
        assert!(!redact(&format!("{before} ghp_{BODY} {after}")).contains(&BODY[..8]));
    }
});
