//! Ways around the parser for the bytes that are never shown, which are most of a session.
//!
//! A search is ten times faster than parsing. It is safe because a quote inside a JSON string is
//! always escaped, so a needle with bare quotes can only match structure. Each shortcut expects
//! the compact layout that Claude Code writes, and leaves any other line to the parser.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::queue::Queued;
use super::reply;
use crate::lines::{Sink, repair};
use crate::tools;
use crate::tree::Role;

/// A record says what it is within this many bytes.
const HEAD: usize = 512;
/// In a shorter record there is too little to save.
const WORTH_CUTTING: usize = 1536;

/// Records outside the tree that say nothing about the conversation.
const BOOKKEEPING: [&str; 6] = [
    "file-history-",
    "last-prompt\"",
    "mode\"",
    "permission-mode\"",
    "api-request",
    "bridge-session\"",
];

struct Needles {
    opening: Finder<'static>,
    bookkeeping: Finder<'static>,
    uuid: Finder<'static>,
    kind: Finder<'static>,
    details: Finder<'static>,
    answers: Finder<'static>,
    role: Finder<'static>,
    data: Finder<'static>,
    block: Finder<'static>,
    synthetic: Finder<'static>,
    name: Finder<'static>,
    error: Finder<'static>,
    content: Finder<'static>,
}

static NEEDLES: LazyLock<Needles> = LazyLock::new(|| Needles {
    opening: Finder::new(r#"{"parentUuid":"#),
    bookkeeping: Finder::new(r#"{"type":""#),
    uuid: Finder::new(r#""uuid":""#),
    kind: Finder::new(r#"":{"type":""#),
    details: Finder::new(r#","toolUseResult":"#),
    answers: Finder::new(r#""answers":"#),
    role: Finder::new(r#""role":""#),
    data: Finder::new(r#""data":"#),
    block: Finder::new(r#""type":""#),
    synthetic: Finder::new(r#""<synthetic>""#),
    name: Finder::new(r#""name":""#),
    error: Finder::new(r#""is_error":true"#),
    content: Finder::new(r#""content":"#),
});

/// Deals with bookkeeping, and with the records of which only the links matter: hooks, progress,
/// and most of what is skimmed.
pub(super) fn passes_over(line: &str, sink: &mut Sink<Queued>) -> bool {
    let needles = &*NEEDLES;
    if let Some(kind) = line.strip_prefix(r#"{"type":""#) {
        let is_alone = needles.bookkeeping.find(kind.as_bytes()).is_none();
        return BOOKKEEPING.iter().any(|name| kind.starts_with(name))
            && is_alone
            && repair::looks_whole(kind, &needles.opening);
    }
    let Some((parent, rest)) =
        line.strip_prefix(r#"{"parentUuid":""#).and_then(|rest| rest.split_once('"'))
    else {
        return false;
    };
    let Some(rest) = rest.strip_prefix(r#","isSidechain":false,"#) else { return false };
    let (role, is_counted) = match is_filler(rest, needles) {
        true => (Role::Filler, false),
        false
            if sink.is_skimming()
                && let Some(is_counted) = old_turn(rest, needles) =>
        {
            (Role::Turn, is_counted)
        }
        false => return false,
    };
    let mut ids =
        needles.uuid.find_iter(rest.as_bytes()).map(|at| word_at(rest, at, &needles.uuid));
    let (Some(id), None, true) =
        (ids.next(), ids.next(), repair::looks_whole(rest, &needles.opening))
    else {
        return false;
    };
    sink.link(id, parent, role);
    !is_counted || sink.skims()
}

/// The rest of the string that a needle found at `at` opens.
fn word_at<'a>(text: &'a str, at: usize, needle: &Finder<'_>) -> &'a str {
    text[at + needle.needle().len()..].split('"').next().unwrap_or_default()
}

fn head(text: &str) -> &[u8] {
    &text.as_bytes()[..text.len().min(HEAD)]
}

fn is_filler(record: &str, needles: &Needles) -> bool {
    needles.kind.find(head(record)).is_some_and(|at| {
        let (before, kind) = (&record[..at], word_at(record, at, &needles.kind));
        (before == r#""attachment"# && kind.starts_with("hook_"))
            || (before.ends_with(r#""type":"progress","data"#) && kind != "agent_progress")
    })
}

/// For a record of which nothing outlasts skimming, whether it counts as a message or a call.
fn old_turn(record: &str, needles: &Needles) -> Option<bool> {
    let bytes = record.as_bytes();
    let at =
        needles.role.find(head(record)).filter(|at| needles.data.find(&bytes[..*at]).is_none())?;
    let mut blocks = needles
        .block
        .find_iter(&bytes[at..])
        .map(|found| (at + found, word_at(record, at + found, &needles.block)));
    let (start, block) = blocks.find(|(_, kind)| *kind != "message")?;
    if blocks.any(|(_, kind)| matches!(kind, "text" | "tool_use" | "tool_result")) {
        return None;
    }
    let after = |needle: &Finder<'_>| needle.find(&bytes[start..]).map(|found| start + found);
    match (word_at(record, at, &needles.role), block) {
        ("assistant", "thinking") => Some(false),
        ("assistant", "text") => needles.synthetic.find(bytes).is_none().then_some(true),
        ("assistant", "tool_use") => {
            (!tools::is_lasting(word_at(record, after(&needles.name)?, &needles.name)))
                .then_some(true)
        }
        ("user", "tool_result") if needles.error.find(bytes).is_none() => {
            let content = after(&needles.content)? + needles.content.needle().len();
            (!reply::is_lasting(&record[content..])).then_some(false)
        }
        _ => None,
    }
}

/// The record up to its `toolUseResult`, which repeats a tool's output and often a whole file.
/// Only the answers to a question tool are needed from there.
pub(super) fn without_details(line: &str) -> Option<String> {
    let needles = &*NEEDLES;
    if line.len() < WORTH_CUTTING {
        return None;
    }
    let (head, details) = line.split_at(needles.details.find(line.as_bytes())?);
    let is_idle = needles.answers.find(details.as_bytes()).is_none()
        && repair::looks_whole(details, &needles.opening);
    is_idle.then(|| [head, "}"].concat())
}
