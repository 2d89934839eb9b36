//! Whatever is read as JSON, ZIP, Markdown or a frame can be edited, fitted and written again.
#![no_main]

use std::io::Cursor;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use passdown_packet::archive::Archive;
use passdown_packet::{Embedded, Field, Packet, Redaction, Tokens, frame_faults, opening};

fuzz_target!(|bytes: &[u8]| {
    frame_faults(bytes);
    Archive::is_packet(Cursor::new(bytes));
    let text = String::from_utf8_lossy(bytes);
    opening::strip(&text);
    let packet = (Archive::read(bytes).ok().map(|archive| archive.packet))
        .or_else(|| Packet::from_json(&text).ok())
        .or_else(|| Embedded::find(&text).map(|found| found.packet));
    let Some(mut packet) = packet else { return };

    let field = Field::ALL[bytes.len() % Field::ALL.len()];
    if bytes.len() % 2 == 0 {
        packet.edit_field(field, &(packet.field_text(field) + "\nadded"));
    }
    let budget = Tokens::new([100_000, 300, 1][bytes.len() % 3]).unwrap();
    let handoff = packet.seal(Redaction::On).fit(budget);
    passdown_fuzz::check(&handoff);
    if bytes.len() % 16 == 0 {
        passdown_fuzz::check_zip(&handoff);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    passdown_fuzz::mutate(data, size, max_size, seed)
});
