//! What the fuzz targets share: a mutator that keeps JSON valid, and the checks on a handoff.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use passdown_packet::archive::Archive;
use passdown_packet::{Embedded, Handoff, Packet, frame_faults};

/// Characters of two to four bytes, and some whose length changes with their case.
const WIDE: [&str; 10] =
    ["é", "\u{a0}", "…", "。", "\u{2028}", "\u{3000}", "🦀", "İ", "K", "\u{feff}"];

/// Renders every format, and reads each one back.
pub fn check(handoff: &Handoff) {
    let markdown = handoff.to_markdown();
    assert_eq!(markdown.chars().count(), handoff.packet().markdown_length());
    Embedded::find(&markdown).expect("our Markdown is found");

    let read = Packet::from_json(&handoff.to_json()).expect("our JSON is read");
    assert_eq!(read.items, handoff.packet().items);

    if let Ok(frame) = handoff.to_frame() {
        assert_eq!(frame_faults(frame.as_bytes()), []);
    }
}

/// Checks that the ZIP reads back. It is apart from [`check`] because compressing is slow.
pub fn check_zip(handoff: &Handoff) {
    let zip = handoff.to_zip(&[]).expect("a small packet is zipped");
    assert_eq!(Archive::read(&zip).expect("our ZIP is read").packet.items, handoff.packet().items);
}

/// Most changes of a byte only break a record, so most of these change a string or a whole line.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = str::from_utf8(&data[..size]).ok().and_then(|text| match rng.u8(..10) {
        0..5 => change_string(text, &mut rng),
        5..7 => change_lines(text, &mut rng),
        7 => Some(widen(text, &mut rng)),
        _ => None,
    });
    match changed.filter(|changed| changed.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

fn change_string(text: &str, rng: &mut Rng) -> Option<String> {
    // Choosing by offset favours long strings, which are messages and commands.
    let before = &text[..text.floor_char_boundary(rng.usize(..=text.len()))];
    let start = before.rfind(":\"").max(before.rfind(" \""))? + 1;
    let mut strings = serde_json::Deserializer::from_str(&text[start..]).into_iter::<String>();
    let old = strings.next()?.ok()?;
    let new = if rng.u8(..3) == 0 {
        widen(&old, rng)
    } else {
        let (size, mut bytes) = (old.len(), old.into_bytes());
        bytes.resize(size + 64, 0);
        let size = fuzzer_mutate(&mut bytes, size, size + 64);
        String::from_utf8_lossy(&bytes[..size]).into_owned()
    };
    let (new, end) = (serde_json::to_string(&new).ok()?, start + strings.byte_offset());
    Some([&text[..start], &new, &text[end..]].concat())
}

fn change_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (from, to) = (rng.choice(0..lines.len())?, rng.usize(..lines.len()));
    match rng.u8(..3) {
        0 => drop(lines.remove(from)),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.concat())
}

/// Puts in a character that an offset in bytes can fall inside.
fn widen(text: &str, rng: &mut Rng) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(rng.usize(..=text.len())));
    [before, WIDE[rng.usize(..WIDE.len())], after].concat()
}
