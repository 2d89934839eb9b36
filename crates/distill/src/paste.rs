//! Splits the user's message into their own sentences, and cuts what they pasted down to its error.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use passdown_packet::clip;
use rustc_hash::FxHashMap;

use crate::checks::is_error;
use crate::prose::{self, Joint, Sentence};
use crate::words;

/// A message this short is one thought, and is kept whole or not at all.
const SHORT_MESSAGE: usize = 240;

/// The lengths at which text is commonly wrapped.
const WRAPPED_LINE: RangeInclusive<usize> = 60..=120;
const LONGEST_PASTED_LINE: usize = 160;
/// The sentences that are kept from each end of a very long message.
const EACH_END: usize = 150;

pub(crate) struct Part {
    pub(crate) sentence: Sentence,
    pub(crate) is_pasted: bool,
}

pub(crate) fn split(message: &str) -> Vec<Part> {
    let lines: Vec<&str> = message.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_plain =
        |line: &&str| !line.contains("```") && !prose::is_listing(line) && !is_path(line);
    if words::breadth(message) <= SHORT_MESSAGE && lines.len() <= 4 && lines.iter().all(is_plain) {
        let text = lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n");
        return vec![Part { sentence: Sentence::whole(text), is_pasted: false }];
    }

    let lines = unwrap(&lines);
    let lines = classify(&lines);
    let (mut parts, mut follows_cut) = (Vec::new(), false);
    for block in lines.chunk_by(|a, b| a.1 == b.1) {
        let mut push = |text: &str, joint, is_pasted, follows_cut| {
            parts.push(Part {
                sentence: Sentence { joint, follows_cut, ..Sentence::whole(text.to_owned()) },
                is_pasted,
            });
        };
        if block[0].1 {
            let quotable =
                block.iter().map(|(line, _)| line.trim()).filter(|line| !line.starts_with("```"));
            let is_diff = block
                .iter()
                .any(|(line, _)| prose::is_listing(line) || line.starts_with("```diff"));
            let is_short = quotable.clone().count() <= 2
                && quotable.clone().all(|line| line.len() <= LONGEST_PASTED_LINE && !is_path(line));
            let mut kept: Vec<&str> =
                quotable.clone().filter(|line| is_short || is_error(line)).take(2).collect();
            if kept.is_empty() {
                kept.extend(
                    quotable.clone().find(|line| mentions_failure(line) && !line.starts_with('{')),
                );
            }
            for line in kept.into_iter().filter(|_| !is_diff) {
                push(&clip(line, LONGEST_PASTED_LINE), Joint::Line, true, !is_short);
            }
            follows_cut = !is_short || is_diff;
            continue;
        }
        for (line, _) in block {
            let title = heading(line).map(|title| format!("{title}:"));
            for (sentence, index) in prose::sentences(title.as_deref().unwrap_or(line)).zip(0..) {
                let joint = if index == 0 { Joint::Line } else { Joint::Space };
                push(sentence, joint, false, std::mem::take(&mut follows_cut));
            }
        }
    }
    // A message that is nothing but a paste still asks for something.
    if let (true, Some((line, _))) =
        (parts.is_empty(), lines.iter().find(|(line, _)| !line.contains("```")))
    {
        parts.push(Part {
            sentence: Sentence::whole(clip(line.trim(), LONGEST_PASTED_LINE).into_owned()),
            is_pasted: true,
        });
    }
    if parts.len() > 2 * EACH_END {
        parts.drain(EACH_END..parts.len() - EACH_END);
        parts[EACH_END].sentence.follows_cut = true;
    }
    parts
}

/// Joins the lines of prose that an editor or a terminal broke in mid-sentence.
fn unwrap<'a>(lines: &[&'a str]) -> Vec<Cow<'a, str>> {
    let mut joined: Vec<Cow<'a, str>> = Vec::new();
    let (mut in_fence, mut is_broken) = (false, false);
    for line in lines {
        let text = line.trim();
        in_fence ^= is_fence(line);
        let goes_on = text.starts_with(|c: char| c.is_lowercase() || matches!(c, '(' | '`'));
        let continued = joined.last_mut().filter(|_| is_broken && goes_on && !is_fence(line));
        let is_prose = continued.is_some() || !looks_pasted(text);
        match continued {
            Some(last) => {
                let last = last.to_mut();
                last.truncate(last.trim_end().len());
                last.extend(["\n", line.trim_start()]);
            }
            None => joined.push(Cow::Borrowed(line)),
        }
        is_broken = is_prose
            && !in_fence
            && WRAPPED_LINE.contains(&text.chars().count())
            && !text.ends_with(['.', '!', '?', ':']);
    }
    joined
}

/// The words of a Markdown heading.
fn heading(line: &str) -> Option<&str> {
    let title = line.trim().strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    Some(title.trim_end_matches([':', '：']))
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") && line.matches("```").count() == 1
}

/// Each line, with whether it was pasted. A line of prose between two pasted ones is pasted too.
fn classify<'a>(lines: &'a [Cow<'a, str>]) -> Vec<(&'a str, bool)> {
    let mut uses = FxHashMap::<&str, usize>::default();
    lines.iter().for_each(|line| *uses.entry(line.trim()).or_default() += 1);
    let (mut in_fence, mut in_screen, mut was_pasted) = (false, false, false);
    let alone: Vec<bool> = (lines.iter())
        .map(|line| {
            in_fence ^= is_fence(line);
            // An agent's screen indents everything under its marks, lists and prose too.
            in_screen = line.trim_start().starts_with(['⏺', '⎿', '●'])
                || (in_screen && line.starts_with("  "));
            // A terminal pads each row of what it wrapped.
            let is_wrapped = was_pasted && line.starts_with(' ') && line.ends_with(' ');
            let is_repeated = uses[line.trim()] > 1 && !is_list_item(line.trim());
            was_pasted = in_fence
                || is_fence(line)
                || in_screen
                || is_wrapped
                || is_repeated
                || looks_pasted(line);
            was_pasted
        })
        .collect();
    let is_enclosed = |at: usize| {
        at > 0
            && alone[at - 1]
            && alone.get(at + 1) == Some(&true)
            && !is_list_item(lines[at].trim())
            && lines[at].split_whitespace().count() < 8
    };
    lines.iter().enumerate().map(|(at, line)| (&**line, alone[at] || is_enclosed(at))).collect()
}

fn looks_pasted(line: &str) -> bool {
    const OPENINGS: [&str; 14] = [
        "$ ",
        "❯",
        "⏺",
        "⎿",
        "│",
        "at ",
        "File \"",
        "Traceback",
        "npm ",
        "{",
        "}",
        "> ",
        "warning:",
        "+",
    ];
    let text = line.trim();
    if is_list_item(text) || text.starts_with("## ") {
        return false;
    }
    let sample = &text[..text.floor_char_boundary(200)];
    let plain_words = sample.split(' ').filter(|word| {
        word.trim_end_matches(['.', ',', '?', '!', ':'])
            .chars()
            .all(|c| c.is_alphabetic() || matches!(c, '\'' | '’'))
            && !word.is_empty()
    });
    let (plain, all) = (plain_words.count(), sample.split_whitespace().count());
    let has_clock = sample.as_bytes().windows(8).take(40).any(|w| {
        w[2] == b':' && w[5] == b':' && [0, 1, 3, 4, 6, 7].iter().all(|at| w[*at].is_ascii_digit())
    });
    let is_spoken = sample.chars().filter(|c| words::is_unspaced(*c)).count() >= 4;
    has_clock
        || text.matches('\t').count() > 1
        || text.matches("\":").count() > 5
        || prose::is_listing(line)
        || (!is_spoken
            && (OPENINGS.iter().any(|mark| text.starts_with(mark))
                || is_error(text)
                || is_path(text)
                || line.starts_with("  ") && plain < 16
                || (plain * 2 < all && plain < 5)))
}

fn mentions_failure(line: &str) -> bool {
    ["rror", "ERROR", "FAIL", "fail", "xception", "denied", "not found", "WARN", "warn"]
        .iter()
        .any(|word| line.contains(word))
}

pub(crate) fn is_list_item(line: &str) -> bool {
    ["- ", "* "].iter().any(|mark| line.starts_with(mark)) || prose::list_number(line).is_some()
}

/// The path of a dropped screenshot, which the next agent cannot see.
fn is_path(line: &str) -> bool {
    let line = line.trim().trim_matches(['\'', '"']);
    line.starts_with('/')
        && [".png", ".jpg", ".jpeg"].iter().any(|extension| line.ends_with(extension))
}
