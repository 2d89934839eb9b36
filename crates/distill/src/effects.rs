//! What has been done outside the files, and must not be done twice: commits, pushes, pull
//! requests and releases.

mod forge;
mod git;
mod undone;

use passdown_packet::{By, Field, Item, Kind};
use passdown_sessions::{Event, Exit, Position, What};
use rustc_hash::FxHashSet;

use crate::passage::Passage;
use crate::runs::Run;
use crate::shell::{Simple, Then};
use crate::writer::Writer;
use crate::{checks, files, weights};
use git::{commit, push, quiet_commit};

pub(crate) use git::last_branch;

const MOST_EFFECTS: usize = 60;

/// The words that start a command, and what it has done if it succeeds.
#[rustfmt::skip]
const EFFECTS: &[(&str, &str)] = &[
    ("gh pr create", "Opened PR"), ("gh pr merge", "Merged PR"),
    ("gh pr close", "Closed PR"), ("gh pr comment", "Commented on PR"),
    ("gh pr review", "Reviewed PR"), ("gh pr ready", "Marked ready: PR"),
    ("gh issue create", "Opened issue"), ("gh issue close", "Closed issue"),
    ("gh issue comment", "Commented on issue"), ("gh release create", "Released"),
    ("gh repo create", "Created repository"), ("gh workflow run", "Started workflow"),
    ("glab mr create", "Opened merge request"), ("glab mr merge", "Merged merge request"),
    ("npm publish", "Published"), ("pnpm publish", "Published"), ("yarn publish", "Published"),
    ("npm run publish", "Published"), ("cargo publish", "Published"), ("uv publish", "Published"),
    ("twine upload", "Published"), ("gem push", "Published"), ("docker push", "Pushed image"),
    ("terraform apply", "Applied Terraform"), ("wrangler deploy", "Deployed"), ("fly deploy", "Deployed"),
    ("gh release delete", "Deleted release"), ("npm unpublish", "Unpublished"), ("git rebase", "Rebased on"),
    ("git worktree remove", "Removed worktree"), ("git worktree add", "Added worktree"), ("git cherry-pick", "Cherry-picked"), ("git revert", "Reverted"),
];
/// Verbs with which the name of another tool announces a side effect.
const VERBS: &[&str] = &["create", "merge", "publish", "deploy", "close", "delete", "post"];

/// In the order in which one command line usually does them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Branch,
    Commit,
    Push,
    Stash,
    /// A pull request, an issue or a release: what others can see, and would see twice.
    Publication,
    Other,
}

struct Effect {
    sort: Sort,
    text: String,
    at: Position,
    index: usize,
}

pub(crate) fn passages(events: &[Event], runs: &[Run<'_>], writer: &Writer<'_>) -> Vec<Passage> {
    let mut effects: Vec<Effect> = runs.iter().flat_map(|run| of_run(run, writer)).collect();
    effects.extend(
        events.iter().enumerate().filter_map(|(index, event)| of_tool(index, event, writer)),
    );
    effects.extend(forge::merges_by_others(&effects, runs));
    effects.extend(forge::api_writes(runs, writer));
    effects.sort_by_key(|effect| effect.index);
    undone::remove(&mut effects, runs);
    let last_push = runs.iter().rfind(|run| pushes(run) && !run.has_failed()).map(|run| run.index);

    let (mut passages, mut seen, mut counts) = (Vec::new(), FxHashSet::default(), [0u8; 6]);
    for mut effect in effects.into_iter().rev() {
        // Only the last push to a branch matters.
        let identity = if effect.sort == Sort::Push {
            effect.text.split(" (").next().unwrap_or_default()
        } else {
            &effect.text
        };
        if !seen.insert(identity.replace("Pushed new tag", "Tagged")) {
            continue;
        }
        let earlier = &mut counts[effect.sort as usize];
        if effect.sort == Sort::Commit && *earlier == 0 && last_push < Some(effect.index) {
            effect.text += "; no push followed";
        }
        let recency = writer.recency(effect.index);
        let priority = weights::EFFECT
            * if effect.sort == Sort::Publication { recency.sqrt() } else { recency }
            / (1.0 + f32::from(*earlier) * weights::LIST_DECAY);
        *earlier += 1;
        let item = Item::new(Field::Completed, Kind::Work, By::Tool, effect.text);
        passages.push(Passage::fact(item, effect.at, effect.index, priority));
        if passages.len() == MOST_EFFECTS {
            break;
        }
    }
    passages.reverse();
    passages
}

fn pushes(run: &Run<'_>) -> bool {
    run.parts.iter().any(|part| part.runs("git", &["push"]))
}

fn sort_of(pattern: &str) -> Sort {
    let is_public = ["create", "delete", "merge", "publish", "upload", "deploy", "apply"]
        .iter()
        .any(|verb| pattern.ends_with(verb));
    if is_public { Sort::Publication } else { Sort::Other }
}

pub(crate) fn row_of(part: &Simple) -> Option<&'static (&'static str, &'static str)> {
    let mut rows =
        EFFECTS.iter().filter(|(pattern, _)| pattern.split(' ').next() == Some(part.program()));
    rows.find(|(pattern, _)| {
        let mut operands = part.operands();
        pattern.split(' ').skip(1).all(|word| operands.next() == Some(word))
    })
    .filter(|_| !part.has(&["--dry-run", "--help", "--abort", "--continue"]))
}

/// Whether a run commits in a temporary folder and sends nothing out. A checkout there may be real.
fn makes_scratch_repository(run: &Run<'_>, writer: &Writer<'_>) -> bool {
    let init = run.parts.iter().position(|part| part.runs("git", &["init"]));
    init.is_some_and(|at| files::is_experiment(run, at, writer)) && !pushes(run)
}

fn of_run(run: &Run<'_>, writer: &Writer<'_>) -> Vec<Effect> {
    let is_relevant = |part: &Simple| {
        row_of(part).is_some()
            || ["commit", "push", "checkout", "switch", "tag", "stash", "merge", "reset", "rebase"]
                .iter()
                .any(|verb| part.runs("git", &[verb]))
    };
    if !run.parts.iter().any(is_relevant) || makes_scratch_repository(run, writer) {
        return Vec::new();
    }
    let output = writer.clean(run.output());
    let mut found: Vec<(Sort, String)> = Vec::new();
    if run.parts.iter().any(|part| part.runs("git", &["commit"]) || part.runs("git", &["merge"])) {
        found.extend(output.lines().filter_map(commit).map(|(hash, subject)| {
            (Sort::Commit, format!("Committed {hash} \"{}\"", writer.line(subject, 90)))
        }));
    }
    if pushes(run) {
        found.extend(output.lines().filter_map(push).map(|text| (Sort::Push, text)));
    }
    // Exit 0 speaks for a command only if nothing after it could have hidden a failure.
    let has_trouble = output.lines().any(|line| {
        checks::is_error(line)
            || line.starts_with("X ")
            || line.starts_with("GraphQL:")
            || line.starts_with("npm error")
    });
    let last_break = run
        .parts
        .iter()
        .rposition(|part| matches!(part.then, Then::Or | Then::Pipe | Then::Background));
    for (at, part) in run.parts.iter().enumerate().take(64) {
        let has_worked = run.exit() == Some(Exit::Code(0))
            && (!has_trouble || (last_break < Some(at) && run.parts.len() == at + 1));
        let operands: Vec<&str> = part.operands().collect();
        let is_new = |sort: Sort| !found.iter().any(|(known, _)| *known == sort);
        let effect = match (part.program(), operands.as_slice()) {
            _ if let Some((pattern, words)) = row_of(part) => {
                described(part, pattern, words, &output, has_worked, writer)
                    .map(|text| (sort_of(pattern), text))
            }
            _ if !has_worked || part.has(&["--dry-run"]) => None,
            ("git", ["checkout" | "switch", ..]) => part
                .value_of(&["-b", "-c", "-B"])
                .map(|name| (Sort::Branch, format!("Created branch {name}"))),
            ("git", ["tag", name, ..])
                if !part.has(&["-l", "--list", "-d", "--contains", "--points-at"]) =>
            {
                Some((Sort::Other, format!("Tagged {name}")))
            }
            ("git", ["rebase", ..]) if output.contains("Successfully rebased") => {
                Some((Sort::Other, "Finished a rebase".to_owned()))
            }
            ("git", ["reset", ..]) if part.has(&["--hard"]) => {
                Some((Sort::Other, format!("Ran `{}`", part.display())))
            }
            ("git", ["stash"] | ["stash", "push", ..]) if output.contains("Saved working") => {
                Some((Sort::Stash, "Stashed changes; no `git stash pop` followed".to_owned()))
            }
            ("git", ["commit", ..])
                if is_new(Sort::Commit) && git::may_have_committed(part, &output) =>
            {
                Some((Sort::Commit, quiet_commit(run, part, &output, writer)))
            }
            ("git", ["push", target @ ..])
                if is_new(Sort::Push) && !output.contains("up-to-date") =>
            {
                Some((Sort::Push, format!("Pushed {}", target.join(" ")).trim().to_owned()))
            }
            _ => None,
        };
        found.extend(effect);
    }
    found.sort_by_key(|(sort, _)| *sort);
    let effect = |(sort, text): (Sort, String)| Effect {
        sort,
        text: writer.line(&text, 220),
        at: run.at(),
        index: run.index,
    };
    found.into_iter().map(effect).collect()
}

fn described(
    part: &Simple,
    pattern: &str,
    words: &str,
    output: &str,
    has_worked: bool,
    writer: &Writer<'_>,
) -> Option<String> {
    let link = output
        .lines()
        .map(str::trim)
        .rfind(|line| line.starts_with("https://") && !line.contains(' '))
        .filter(|_| pattern.ends_with("create"));
    let package = output
        .lines()
        .find_map(|line| line.strip_prefix("+ "))
        .filter(|_| pattern.ends_with("publish"));
    let was_there = pattern.ends_with("create") && output.contains("already exists");
    if was_there || (!has_worked && link.or(package).is_none()) {
        return None;
    }
    let is_plain = |word: &&str| !word.contains([' ', '\n', '$']);
    let operand = part.operands().nth(pattern.split(' ').count() - 1).filter(is_plain);
    let subject = match (link, package, operand) {
        (Some(link), ..) => {
            numbered(link).or(operand.map(str::to_owned)).unwrap_or_else(|| link.to_owned())
        }
        (_, Some(package), _) => package.to_owned(),
        (.., Some(number)) if number.parse::<u32>().is_ok() => format!("#{number}"),
        // A detached worktree is a scratch copy.
        _ if pattern == "git worktree add" && !part.has(&["-b", "-B"]) => return None,
        _ if pattern.starts_with("git")
            && ["$", "/tmp/"].iter().any(|mark| part.display().contains(mark)) =>
        {
            return None;
        }
        _ if pattern.contains("worktree") => part
            .operands()
            .skip(2)
            .take(3)
            .map(|path| writer.path(path))
            .collect::<Vec<_>>()
            .join(" "),
        (.., operand) => operand.unwrap_or_default().to_owned(),
    };
    let words = if part.has(&["--auto"]) { "Set to merge automatically: PR" } else { words };
    let title = part
        .value_of(&["--title", "-t"])
        .filter(|title| *title != subject)
        .map(|title| format!(" \"{}\"", writer.line(title, 80)));
    Some(format!("{words} {subject}{}", title.unwrap_or_default()).trim().to_owned())
}

/// `#12` for the address of a pull request or an issue.
fn numbered(link: &str) -> Option<String> {
    let (path, number) = link.rsplit_once('/')?;
    (number.parse::<u32>().is_ok()
        && ["/pull", "/issues", "/merge_requests"].iter().any(|end| path.ends_with(end)))
    .then(|| format!("#{number}"))
}

fn of_tool(index: usize, event: &Event, writer: &Writer<'_>) -> Option<Effect> {
    let What::Tool { action, subject, output: Some(output) } = &event.what else { return None };
    let words: Vec<&str> = action.split(' ').collect();
    if !matches!(output.exit, Exit::Code(0) | Exit::Unknown)
        || !words[..words.len() - 1].iter().any(|word| VERBS.contains(word))
    {
        return None;
    }
    if action == "create commit" {
        let text = format!("Committed {}", writer.line(subject, 100));
        return Some(Effect { sort: Sort::Commit, text, at: output.at, index });
    }
    let result = writer.clean(&output.text);
    let link = result
        .find("https://")
        .and_then(|at| result[at..].split(['"', ' ', '\n', '\\', ')']).next());
    let subject = (!subject.is_empty()).then(|| format!(" \"{}\"", writer.line(subject, 90)));
    let link =
        link.map(|link| format!(": {}", numbered(link).unwrap_or_else(|| writer.line(link, 120))));
    let text = format!(
        "Ran `{}`{}{}",
        writer.line(action, 60),
        subject.unwrap_or_default(),
        link.unwrap_or_default()
    );
    Some(Effect { sort: Sort::Publication, text, at: output.at, index })
}
