//! Reads our own Markdown, or any Badger frame, back out of a longer text.

mod edit;

use super::{LEFT_OUT, NOTE, RESUME_HEADING, UNRESOLVED, header, quote, shape};
use crate::frame::{MAGIC, named_mode};
use crate::{By, Field, Item, Kind, Mode, Packet};

/// A handoff found inside a message or a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Embedded {
    /// The handoff. Markdown holds no ranks, so every item has rank 0.
    pub packet: Packet,
    /// The text before and after it.
    pub around: String,
}

impl Embedded {
    /// Finds the first handoff in `text`.
    ///
    /// The body of a frame that passdown did not write becomes one item by its author.
    pub fn find(text: &str) -> Option<Embedded> {
        if !text.contains(header::RECORD) && !text.contains(MAGIC) {
            return None;
        }
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
        let frame = (0..lines.len()).find_map(|at| Some((at, frame_mode(&lines[at..])?)));
        let ours = (0..lines.len()).find(|at| is_ours(&lines[*at..]));
        let (start, (packet, length)) = match (frame, ours) {
            (Some((at, _)), Some(body)) if body == at + 3 => {
                let (packet, length) = read_ours(&lines[body..]);
                (at, (packet, length + 3))
            }
            (Some((at, mode)), ours) if ours.is_none_or(|body| body > at) => {
                (at, (read_foreign(mode, &lines[at + 2..])?, lines.len() - at))
            }
            (_, ours) => (ours?, read_ours(&lines[ours?..])),
        };
        let around = [&lines[..start], &lines[start + length..]].concat().join("\n");
        Some(Embedded { packet, around: around.trim().to_owned() })
    }
}

fn frame_mode(lines: &[&str]) -> Option<Mode> {
    let [MAGIC, mode, ..] = lines else { return None };
    named_mode(mode)
}

fn is_ours(lines: &[&str]) -> bool {
    lines[0].starts_with(header::TITLE.trim_end())
        && lines.iter().take(5).any(|line| line.starts_with(header::RECORD))
}

fn read_foreign(mode: Mode, body: &[&str]) -> Option<Packet> {
    let body = body.join("\n");
    let first = body.lines().find(|line| !line.trim().is_empty())?;
    let mut packet = Packet::new(mode, first.trim_start_matches('#').trim());
    packet.items.push(Item::new(Field::Objective, Kind::Message, By::Author, body.trim()));
    Some(packet)
}

/// Returns the packet and the number of lines that it took.
fn read_ours(lines: &[&str]) -> (Packet, usize) {
    let title = lines[0].strip_prefix(header::TITLE).unwrap_or_default();
    let mut packet = Packet::new(Mode::Handoff, quote::undo(title));
    let (mut field, mut heading, mut is_note) = (None, None, false);
    let mut at = 1;
    while let Some(&line) = lines.get(at) {
        if line == RESUME_HEADING {
            return (packet, at + resume_length(&lines[at..]));
        }
        let mut length = 1;
        if let Some(next) = field_of(line) {
            (field, heading) = (Some(next), None);
        } else if let Some(field) = field {
            let rest = &lines[at..];
            if let Some(name) = line.strip_prefix("### ") {
                heading = Some(name);
            } else if let Some(first) = line.strip_prefix("- ") {
                let more = rest[1..].iter().map_while(|line| line.strip_prefix("  "));
                let bullet: Vec<&str> = std::iter::once(first).chain(more).collect();
                length = bullet.len();
                packet.items.push(shape::read(field, heading, &bullet.join("\n")));
            } else if line.starts_with('(') && line.ends_with(LEFT_OUT) {
                let count = line[1..].split(' ').next().and_then(|count| count.parse().ok());
                packet.omitted = count.unwrap_or_default();
            } else if line == NOTE || line == UNRESOLVED || line.trim().is_empty() {
                is_note = line == NOTE;
            } else {
                let typed = typed_lines(rest);
                length = typed.len();
                let text = quote::undo(&typed.join("\n"));
                let kind = if is_note { Kind::Note } else { field.typed_kind() };
                packet.items.push(Item::new(field, kind, By::Author, text));
            }
        } else {
            header::read(line, &mut packet);
        }
        at += length;
    }
    (packet, at)
}

fn field_of(line: &str) -> Option<Field> {
    let name = line.strip_prefix("## ")?.trim();
    Field::ALL.into_iter().find(|field| field.heading().eq_ignore_ascii_case(name))
}

/// A block quote without its marks, or a paragraph that someone added by hand. Never empty.
fn typed_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    if lines[0].starts_with('>') {
        let quoted = lines.iter().map_while(|line| line.strip_prefix('>'));
        return quoted.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    }
    let continues = |line: &&&str| !line.is_empty() && !line.starts_with(['#', '-', '>']);
    lines[..1].iter().chain(lines[1..].iter().take_while(continues)).copied().collect()
}

fn resume_length(lines: &[&str]) -> usize {
    let mut numbers = ["1. ", "2. ", "3. ", "4. ", "5. "].into_iter().peekable();
    let steps = lines[1..].iter().take_while(|line| {
        line.starts_with("   ") || numbers.next_if(|number| line.starts_with(number)).is_some()
    });
    1 + steps.count()
}
