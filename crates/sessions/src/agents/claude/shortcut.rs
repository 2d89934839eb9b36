//! Ways around the parser for the bytes that are never shown, which are most of a session.
//!
//! A search is ten times faster than parsing. It is safe because a quote inside a JSON string is
//! always escaped, so a needle with bare quotes can only match structure. Each shortcut expects
//! the compact layout that Claude Code writes, and leaves any other line to the parser.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::queue::Queued;
use crate::lines::{Sink, repair};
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
}

static NEEDLES: LazyLock<Needles> = LazyLock::new(|| Needles {
    opening: Finder::new(r#"{"parentUuid":"#),
    bookkeeping: Finder::new(r#"{"type":""#),
    uuid: Finder::new(r#""uuid":""#),
    kind: Finder::new(r#"":{"type":""#),
    details: Finder::new(r#","toolUseResult":"#),
    answers: Finder::new(r#""answers":"#),
});

/// Deals with bookkeeping, and with the hooks and progress of which only the links matter.
pub(super) fn passes_over(line: &str, sink: &mut Sink<Queued>) -> bool {
    let needles = &*NEEDLES;
    if let Some(kind) = line.strip_prefix(r#"{"type":""#) {
        let is_alone = needles.bookkeeping.find(kind.as_bytes()).is_none();
        return BOOKKEEPING.iter().any(|name| kind.starts_with(name))
            && is_alone
            && repair::looks_whole(kind, &needles.opening);
    }
    let Some((id, parent)) = filler_links(line, needles) else { return false };
    sink.link(id, parent, Role::Filler);
    true
}

fn filler_links<'a>(line: &'a str, needles: &Needles) -> Option<(&'a str, &'a str)> {
    let (parent, rest) = line.strip_prefix(r#"{"parentUuid":""#)?.split_once('"')?;
    let rest = rest.strip_prefix(r#","isSidechain":false,"#)?;
    let at = needles.kind.find(&rest.as_bytes()[..rest.len().min(HEAD)])?;
    let (before, kind) = (&rest[..at], &rest[at + needles.kind.needle().len()..]);
    let is_filler = (before == r#""attachment"# && kind.starts_with("hook_"))
        || (before.ends_with(r#""type":"progress","data"#) && !kind.starts_with("agent_"));
    if !is_filler || !repair::looks_whole(rest, &needles.opening) {
        return None;
    }
    let mut ids = needles.uuid.find_iter(rest.as_bytes());
    let (Some(at), None) = (ids.next(), ids.next()) else { return None };
    Some((rest[at + needles.uuid.needle().len()..].split_once('"')?.0, parent))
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
