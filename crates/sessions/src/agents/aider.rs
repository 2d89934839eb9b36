//! Aider: `.aider.chat.history.md` in the repository.
//!
//! Every run adds to the one file, and Aider restores it whole, so it is read as one session.

use super::{Reader, Store};
use crate::format::{Body, Claims, Format};
use crate::session::{Draft, Facts};
use crate::step::{Call, Reply, Step};
use crate::text::{self, Passage};
use crate::{Change, Exit, Stop, What, project};

const FILE: &str = ".aider.chat.history.md";
const RUN: &str = "# aider chat started at ";
/// The commands whose argument is a message to the model.
const MODES: [&str; 4] = ["/ask", "/code", "/architect", "/context"];

pub(super) static READER: Reader = Reader::of_text(
    "aider",
    "Aider",
    Some(Store {
        roots: |environment| {
            let own = environment.directory().map(|here| project::root_of(here).join(FILE));
            environment.path("AIDER_CHAT_HISTORY_FILE").or(own).into_iter().collect()
        },
        find: |root, found| found.add_file(root),
        session_variable: None,
    }),
);

pub(super) const FORMATS: &[Format] = &[Format {
    claims: Claims::Text(|opening| opening.lines().position(|line| line.starts_with(RUN))),
    body: Body::Text(read),
    sessions: None,
}];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
    User,
    Model,
    Aider,
}

fn read(text: &str) -> Draft {
    let started = text::between(text, RUN, "\n").unwrap_or_default();
    let id = format!("aider-{}", started.replace(|c: char| !c.is_ascii_digit(), ""));
    let mut draft = Draft { facts: Facts::of(&id, "", ""), ..Draft::default() };
    for (voice, passage) in passages(text) {
        match voice {
            Voice::User => user(&passage, &mut draft),
            Voice::Model => {
                let words = without_edits(&passage.text());
                if !words.is_empty() {
                    draft.push(passage.line, Step::said(words, false));
                    // What the model had written is logged after the interruption that cut it off.
                    if let [.., stop, said] = &mut draft.entries[..]
                        && matches!(
                            stop.step,
                            Step::Event(What::Stop { reason: Stop::Interrupted, .. })
                        )
                    {
                        std::mem::swap(stop, said);
                    }
                }
            }
            Voice::Aider => notice(passage.line, &passage.text(), &mut draft),
        }
    }
    Draft { lacks_outcomes: true, ..draft }
}

fn passages(text: &str) -> Vec<(Voice, Passage<'_>)> {
    // Aider ends its own lines and the user's with two spaces, which tells them from the model's
    // headings and quotations, unless an editor has trimmed the file.
    let is_padded = text.lines().any(|line| line.starts_with("> ") && line.ends_with("  "));
    let mut passages: Vec<(Voice, Passage<'_>)> = Vec::new();
    let (mut previous, mut is_in_notice) = (None, false);
    for (line, number) in text.lines().zip(1..) {
        let own = |mark: &str| {
            let rest = line.strip_prefix(mark).filter(|_| line.ends_with("  ") || !is_padded)?;
            rest.strip_prefix(' ').or(rest.is_empty().then_some("")).map(str::trim_end)
        };
        let (voice, words) = match (own("####"), own(">")) {
            _ if line.starts_with(RUN) => (Voice::Aider, line),
            (Some(words), _) => (Voice::User, words),
            (_, Some(words)) => (Voice::Aider, words),
            _ => (Voice::Model, line),
        };
        // A notice of several lines, such as a command's output, is marked only at its two ends.
        // The model's words always come after a blank line.
        if voice == Voice::Model && (is_in_notice || (!line.is_empty() && previous != Some(voice)))
        {
            is_in_notice = is_padded && !line.ends_with("  ");
            continue;
        }
        is_in_notice = false;
        match passages.last_mut() {
            Some(last) if previous == Some(voice) && voice != Voice::Aider => {
                last.1.push(number, words)
            }
            None if voice == Voice::Model => continue,
            _ => passages.push((voice, Passage::new(number, words))),
        }
        previous = Some(voice);
    }
    passages
}

fn user(passage: &Passage<'_>, draft: &mut Draft) {
    let text = passage.text();
    let (command, argument) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
    let is_command = command.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']));
    let script = match command {
        "/run" | "/test" => Some(argument),
        "/git" => Some(&text[1..]),
        _ => text.strip_prefix('!'),
    };
    if let Some(script) = script.map(str::trim).filter(|script| !script.is_empty()) {
        let call = Call::Shell { script: script.to_owned(), directory: None, by_user: true };
        return draft.push(passage.line, Step::Call(0, call));
    }
    let words = match is_command {
        true if MODES.contains(&command) => argument.trim(),
        true => "",
        false => &text,
    };
    // A message sent through one of the modes is logged again without its command.
    let is_echo = matches!(
        draft.entries.last().map(|entry| &entry.step),
        Some(Step::Event(What::Prompt { text, .. })) if text == words
    );
    if !matches!(words, "" | "<blank>") && !is_echo {
        draft.push(passage.line, Step::prompt(words));
    }
}

fn notice(line: usize, text: &str, draft: &mut Draft) {
    let done = |call| Step::Observed(1, Box::new((call, Reply::ended("", Exit::Code(0)))));
    let commit = |opening: &str| {
        let commit = text.strip_prefix(opening)?;
        let hash = commit.split(' ').next()?;
        (hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(commit)
    };
    let step = if let Some(path) = text.strip_prefix("Applied edit to ") {
        done(Call::Edit(vec![(path.to_owned(), Change::Modified)]))
    } else if let Some(commit) = commit("Commit ") {
        done(Call::Other { action: "create commit".into(), subject: commit.into() })
    } else if let Some(script) = text.strip_prefix("Running ") {
        Step::Call(0, Call::Shell { script: script.to_owned(), directory: None, by_user: false })
    } else if let Some(commit) = commit("Removed: ") {
        return undo(commit, draft);
    } else if text.starts_with("^C KeyboardInterrupt") || text.starts_with("^C again") {
        // At the prompt, the key only warns of quitting.
        if draft.entries.last().is_some_and(|entry| entry.step.opens_session()) {
            draft.push(line, Step::stop(Stop::Interrupted));
        }
        return;
    } else if text.starts_with("litellm.") && text.contains("Error") {
        return draft.push(line, Step::failure("", text));
    } else {
        return;
    };
    // Aider acts on a reply once it is complete, but the reply is still the end of the turn.
    draft.push(line, step);
    if let [.., said, work] = &mut draft.entries[..]
        && matches!(said.step, Step::Event(What::Said { .. }))
    {
        std::mem::swap(said, work);
    }
}

/// `/undo` takes back a commit, and with it the edits just before.
fn undo(commit: &str, draft: &mut Draft) {
    /// Only a commit of the current run can be undone, and nearly always it is the last.
    const REACH: usize = 1000;
    let call = |at: usize| match &draft.entries[at].step {
        Step::Observed(_, observed) => Some(&observed.0),
        _ => None,
    };
    let is_it = |at: &usize| matches!(call(*at), Some(Call::Other { subject, .. }) if subject.get(..7) == commit.get(..7));
    if let Some(end) = (0..draft.entries.len()).rev().take(REACH).find(is_it) {
        let edits =
            (0..end).rev().take_while(|at| matches!(call(*at), Some(Call::Edit(_)))).count();
        draft.entries.drain(end - edits..=end);
    }
}

/// A reply without its search-and-replace blocks, whose result is in the repository.
fn without_edits(reply: &str) -> String {
    let lines = text::unfenced(reply);
    let mut kept: Vec<&str> = Vec::new();
    for run in lines.chunk_by(|a, b| a.is_code == b.is_code) {
        if run[0].is_code && run.iter().any(|line| line.text.starts_with("<<<<<<< ")) {
            // The line before the block names its file.
            kept.pop_if(|line| !line.trim().contains(' '));
        } else {
            kept.extend(run.iter().map(|line| line.text));
        }
    }
    let words = kept.join("\n").trim().to_owned();
    if words.is_empty() { reply.to_owned() } else { words }
}
