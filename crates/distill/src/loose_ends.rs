//! The calls that failed or never returned, and the last ones of an unfinished turn.

use passdown_packet::{By, Field, Item, Kind, Status};
use passdown_sessions::{Event, Exit, What};

use crate::effects::row_of;
use crate::passage::Passage;
use crate::runs::Run;
use crate::shell::Simple;
use crate::writer::Writer;
use crate::{checks, weights};

const MOST_RUNS: usize = 60;
/// The last commands of an unfinished turn that show where it stood.
const LAST_COMMANDS: usize = 2;

/// Where an unfinished turn stood: its last commands, a call that never returned, and a failure
/// that nothing made good. `since` is the start of the last turn, and `last_word` the agent's.
pub(crate) fn passages(
    runs: &[Run<'_>],
    since: usize,
    last_word: usize,
    is_open: bool,
    writer: &Writer<'_>,
) -> Vec<Passage> {
    let recent = &runs
        [runs.partition_point(|run| run.index < since).max(runs.len().saturating_sub(MOST_RUNS))..];
    let mut passages = Vec::new();
    let outward = |run: &Run<'_>| -> Vec<&'static str> {
        let named = |part: &Simple| {
            row_of(part)
                .map(|row| row.0)
                .or_else(|| ["push", "commit"].into_iter().find(|verb| part.runs("git", &[verb])))
                // Going on with a rebase, or giving it up, is an attempt at it too.
                .or_else(|| part.runs("git", &["rebase"]).then_some("git rebase"))
        };
        run.parts.iter().filter_map(named).collect()
    };
    for (at, run) in
        recent.iter().enumerate().filter(|(_, run)| !run.event.delegated && !run.hands_off())
    {
        // A here-document is a message or a file, and says nothing of what was run.
        let command = || {
            let script = writer.clean(&run.command.script);
            let line = script.split_once(" \"$(cat <<").map(|(line, _)| format!("{line} …"));
            format!("`{}`", writer.command(line.as_deref().unwrap_or(&script), 200))
        };
        let later = &recent[at + 1..];
        let is_last = is_open && run.index > last_word && later.len() < LAST_COMMANDS;
        let attempts = outward(run);
        // Of several attempts at one thing, the last says how it stands.
        let was_retried =
            later.iter().any(|later| outward(later).iter().any(|again| attempts.contains(again)));
        let (mut item, priority) = match run.exit() {
            _ if checks::is_check(run) && attempts.is_empty() => continue,
            None | Some(Exit::Running | Exit::Killed)
                if (is_last && !run.only_looks())
                    || (!attempts.is_empty() && !was_retried && run.exit().is_some()) =>
            {
                let text = format!(
                    "{} was started, and no result is recorded. Check before repeating it.",
                    command()
                );
                (Item::new(Field::Completed, Kind::Work, By::Tool, text), weights::BLOCKER)
            }
            _ if run.has_failed()
                && !run.output().contains("already exists:")
                && ((!attempts.is_empty() && !was_retried) || (is_last && later.is_empty())) =>
            {
                let evidence = writer.evidence(run.output());
                // A search or a comparison exits with 1 when the answer is merely no.
                let is_query = run.parts.iter().any(|part| {
                    matches!(part.program(), "grep" | "rg" | "diff" | "test" | "[" | "ls" | "which")
                });
                let brief =
                    run.output().lines().next().filter(|_| !is_query && run.output().len() < 200);
                let complaint = evidence.last_lines.iter().find(|line| checks::complains(line));
                let known = evidence.errors.first().or(evidence.closing.as_ref());
                let known = known.or(complaint.filter(|_| !is_query)).map(String::as_str);
                let Some(error) = known.or(brief) else { continue };
                let text = format!("{} failed: {}", command(), writer.line(error, 140));
                (Item::new(Field::Blocker, Kind::Error, By::Tool, text), weights::FAILED_CHECK)
            }
            _ if is_last && attempts.is_empty() => {
                let text = format!("ran `{}`", writer.command(&run.command.script, 120));
                (Item::new(Field::Transcript, Kind::Work, By::Tool, text), weights::LAST_COMMAND)
            }
            _ => continue,
        };
        item.status = (item.field == Field::Completed).then_some(Status::Unknown);
        passages.push(Passage::fact(item, run.at(), run.index, priority));
    }
    passages
}

/// The session's very last call, if it was to a tool other than the shell, and failed.
pub(crate) fn failed_tool(events: &[Event], writer: &Writer<'_>) -> Option<Passage> {
    let index = events.iter().rposition(|event| !matches!(event.what, What::Stop { .. }))?;
    let event = Some(&events[index]).filter(|event| !event.delegated)?;
    let What::Tool { action, output: Some(output), .. } = &event.what else { return None };
    let error = writer.line(&output.text, 200);
    (output.exit == Exit::Failed && !error.is_empty()).then(|| {
        let text = format!("`{}` failed: {error}", writer.line(action, 60));
        let item = Item::new(Field::Blocker, Kind::Error, By::Tool, text);
        Passage::fact(item, output.at, index, weights::FAILED_CHECK)
    })
}
