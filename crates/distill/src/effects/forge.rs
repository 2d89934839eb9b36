//! What happened on GitHub without a command of its own.

use passdown_packet::counted;
use rustc_hash::FxHashSet;

use super::{Effect, Sort};
use crate::runs::Run;
use crate::shell::Simple;
use crate::writer::Writer;

const MERGED: [&str; 3] = [r#""state":"MERGED""#, r#""state": "MERGED""#, "state:\tMERGED"];

/// The pull requests that this session opened and later saw merged.
pub(super) fn merges_by_others(effects: &[Effect], runs: &[Run<'_>]) -> Vec<Effect> {
    let numbers = |verb: &str| -> FxHashSet<&str> {
        let rests = effects.iter().filter_map(|effect| effect.text.strip_prefix(verb));
        rests.filter_map(|rest| rest.split(' ').next()).collect()
    };
    let (opened, merged) = (numbers("Opened PR #"), numbers("Merged PR #"));
    let seen = |run: &Run<'_>| {
        let mut views = run.parts.iter().filter(|part| part.runs("gh", &["pr", "view"]));
        let number = views.next()?.operands().nth(2).filter(|_| views.next().is_none())?;
        let is_news = opened.contains(number) && !merged.contains(number);
        (is_news && MERGED.iter().any(|state| run.output().contains(state))).then(|| Effect {
            sort: Sort::Publication,
            text: format!("PR #{number} has been merged"),
            at: run.at(),
            index: run.index,
        })
    };
    runs.iter().filter_map(seen).collect()
}

/// One effect for all writes through `gh api`, such as replies to review comments.
pub(super) fn api_writes(runs: &[Run<'_>], writer: &Writer<'_>) -> Option<Effect> {
    let worked = runs.iter().filter(|run| run.exit().is_some() && !run.has_failed());
    let calls = worked.flat_map(|run| run.parts.iter().map(move |part| (run, part)));
    let calls: Vec<_> = calls.filter(|(_, part)| writes(part)).collect();
    let (run, last) = calls.last()?;
    let endpoint = last.operands().find(|word| word.contains('/') || *word == "graphql")?;
    let text = format!(
        "Wrote to GitHub in {} of `gh api`, the last to {}",
        counted(calls.len(), "call"),
        writer.line(endpoint, 80)
    );
    Some(Effect { sort: Sort::Other, text, at: run.at(), index: run.index })
}

fn writes(part: &Simple) -> bool {
    let has_mutation = |word: &String| word.contains("mutation {") || word.contains("mutation(");
    part.runs("gh", &["api"])
        && match part.value_of(&["-X", "--method"]) {
            _ if part.has(&["graphql"]) => part.arguments().iter().any(has_mutation),
            Some(method) => !method.eq_ignore_ascii_case("get"),
            // With a field, `gh` posts.
            None => part.has(&["-f", "-F", "--field", "--raw-field", "--input"]),
        }
}
