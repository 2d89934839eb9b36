//! Side effects that a later command took back.

use rustc_hash::FxHashMap;

use super::{Effect, Sort};
use crate::runs::Run;

/// Drops restored stashes, removed worktrees and amended commits. `effects` are in order.
pub(super) fn remove(effects: &mut Vec<Effect>, runs: &[Run<'_>]) {
    let does = |run: &Run<'_>, verb: &str, options: &[&str]| {
        run.parts.iter().any(|part| part.runs("git", &[verb]) && part.has(options))
    };
    let last_restore = runs.iter().rfind(|run| does(run, "stash", &["pop", "apply", "drop"]));
    let last_restore = last_restore.map(|run| run.index);

    let path = |effect: &Effect, verb: &str| {
        Some(effect.text.strip_prefix(verb)?.split(' ').next()?.to_owned())
    };
    let removed: FxHashMap<String, usize> = effects
        .iter()
        .filter_map(|effect| Some((path(effect, "Removed worktree ")?, effect.index)))
        .collect();

    let amends = |index: usize| {
        let run = runs.binary_search_by_key(&index, |run| run.index);
        run.is_ok_and(|at| does(&runs[at], "commit", &["--amend"]))
    };
    let commits = effects.iter().filter(|effect| effect.sort == Sort::Commit);
    let commits: Vec<usize> = commits.map(|effect| effect.index).collect();
    let is_amended = |index: usize| {
        let next = commits.get(commits.partition_point(|other| *other <= index));
        next.is_some_and(|next| amends(*next))
    };

    effects.retain(|effect| match effect.sort {
        Sort::Stash => last_restore < Some(effect.index),
        Sort::Commit => !is_amended(effect.index),
        _ => path(effect, "Added worktree ")
            .is_none_or(|path| removed.get(&path) <= Some(&effect.index)),
    });
}
