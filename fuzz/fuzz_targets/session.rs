//! Any file gives a handoff that renders, or an error.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use passdown_distill::{Options, distill};
use passdown_packet::{Mode, Tokens};
use passdown_sessions::{Input, Location};
use tempfile::TempDir;

/// A database can only be read from a path.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("session");
    std::fs::write(&path, bytes).unwrap();
    let Ok(input) = Input::open(&Location::file(path)) else { return };
    let Ok(session) = input.read(None) else { return };

    // The length stands in for the flags, so that a seed is a plain session file.
    let mut options = Options::default();
    options.budget = Tokens::new([2500, 600, 1][bytes.len() % 3]).unwrap();
    options.mode = [None, None, Some(Mode::Review), Some(Mode::Design)][bytes.len() % 4];
    let handoff = distill(&session, &options);
    let is_within = handoff.packet().markdown_length() <= options.budget.characters();
    assert!(is_within || handoff.warnings().iter().any(|warning| warning.contains("budget")));
    passdown_fuzz::check(&handoff);

    if bytes.len() % 5 == 0 {
        let _ = input.records(|record| !record.readable().is_empty());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    passdown_fuzz::mutate(data, size, max_size, seed)
});
