//! What Git prints when it commits, pushes or switches.

use crate::runs::Run;
use crate::shell::{Simple, Then};
use crate::writer::Writer;

/// `[main 3f9c2e1] Subject`
pub(super) fn commit(line: &str) -> Option<(&str, &str)> {
    let (place, subject) = line.strip_prefix('[')?.split_once("] ")?;
    let hash = place.rsplit_once(' ')?.1;
    is_hash(hash).then_some((hash, subject))
}

/// Whether a commit may have been made although Git's line about it is not in the output.
pub(super) fn may_have_committed(commit: &Simple, output: &str) -> bool {
    let is_silenced = commit.has(&["-q", "-qm", "-qam", "-aq", "--quiet"])
        || !commit.writes.is_empty()
        || commit.then == Then::Pipe;
    !output.contains("nothing to commit")
        && (is_silenced || output.trim().is_empty() || output.contains(" changed"))
}

/// A quiet commit prints nothing. Its subject is in the command, and its hash may be in a log.
pub(super) fn quiet_commit(
    run: &Run<'_>,
    commit: &Simple,
    output: &str,
    writer: &Writer<'_>,
) -> String {
    let script = writer.clean(&run.command.script);
    let typed = commit
        .value_of(&["-m", "-am", "-qm", "--message"])
        .filter(|message| !message.starts_with("$("));
    let piped = || script.split_once("git commit")?.1.split_once("<<")?.1.lines().nth(1);
    let Some(subject) = typed.and_then(|message| message.lines().next()).or_else(piped) else {
        return "Committed".to_owned();
    };
    let logged = output.lines().find_map(|line| {
        line.split_once(' ').filter(|(hash, rest)| is_hash(hash) && rest.ends_with(subject))
    });
    let hash = logged.map(|(hash, _)| format!(" {hash}")).unwrap_or_default();
    format!("Committed{hash} \"{}\"", writer.line(subject, 90))
}

fn is_hash(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// ` + 1a2b3c4...5d6e7f8 main -> main (forced update)` or ` * [new tag] v1 -> v1`
pub(super) fn push(line: &str) -> Option<String> {
    if let Some(name) = line.trim_start().strip_prefix("- [deleted]") {
        return Some(format!("Deleted {} from the remote", name.trim()));
    }
    let (from, to) = line.split_once(" -> ")?;
    let name = to
        .split(' ')
        .next()
        .filter(|name| !name.starts_with("origin/") && *name != "FETCH_HEAD")?;
    let tip = from.split_whitespace().find_map(|word| word.rsplit_once("..")).map(|(_, tip)| tip);
    match (from.trim_start().chars().next()?, tip) {
        ('*', _) if from.contains("[new tag]") => Some(format!("Pushed new tag {name}")),
        ('*', _) => Some(format!("Pushed {name}")),
        ('+', Some(tip)) => Some(format!("Pushed {name} (forced update, to {tip})")),
        (first, Some(tip)) if first.is_ascii_hexdigit() => {
            Some(format!("Pushed {name} (to {tip})"))
        }
        _ => None,
    }
}

/// The branch of the project's checkout, as Git last named it in a switch or a commit.
pub(crate) fn last_branch(runs: &[Run<'_>], writer: &Writer<'_>) -> Option<String> {
    let names_branch = |part: &Simple| {
        ["checkout", "switch", "commit"].iter().any(|verb| part.runs("git", &[verb]))
            || (part.program() == "gh" && part.has(&["checkout"]))
    };
    let (run, _) = runs
        .iter()
        .rev()
        .filter(|run| !run.event.delegated && !run.has_failed() && run.exit().is_some())
        .find_map(|run| {
            let at = run
                .parts
                .iter()
                .rposition(|part| names_branch(part) && !part.has(&["-C", "--"]))?;
            run.directory(at)
                .is_none_or(|directory| directory == "." || writer.root() == Some(directory))
                .then_some((run, at))
        })?;
    let branch =
        run.output().lines().rev().find_map(|line| match line.strip_prefix("Switched to ") {
            Some(rest) => rest.split('\'').nth(1),
            None => commit(line)
                .and_then(|_| line[1..].split(' ').next())
                .filter(|name| *name != "detached"),
        });
    // A worktree is commonly named for its branch, and the agent may have left it since.
    let is_worktrees = |branch: &&str| {
        let folder = format!("/{}", branch.rsplit('/').next().unwrap_or_default());
        let mut visited = runs.iter().filter_map(|run| run.directory(run.parts.len()));
        visited.any(|path| path.ends_with(&folder) && writer.root() != Some(path))
    };
    branch.filter(|branch| !is_worktrees(branch)).map(|branch| writer.line(branch, 100))
}
