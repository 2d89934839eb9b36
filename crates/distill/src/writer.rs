//! Turns a session's raw text and paths into what may be shown.

use std::borrow::Cow;

use passdown_packet::{Redaction, clip, printable};
use passdown_sessions::{Event, Session, What};

use crate::checks::Evidence;
use crate::runs::Run;
use crate::weights;

/// Turns a session's raw text into text that may be shown, and knows how old each event is.
pub(crate) struct Writer<'a> {
    redaction: Redaction,
    /// The directories that paths are given relative to.
    roots: Vec<&'a str>,
    /// Whether the only root is a guess from the paths, as the source names no directory.
    is_guessed: bool,
    /// Each event's age, in turns.
    ages: Vec<f32>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        session: &'a Session,
        events: &'a [Event],
        runs: &'a [Run<'a>],
        redaction: Redaction,
    ) -> Writer<'a> {
        let mut age = 0.0;
        let mut ages = vec![0.0; events.len()];
        for (event, own) in events.iter().zip(&mut ages).rev() {
            *own = age;
            age += match event.what {
                What::Prompt { .. } => 1.0,
                What::Said { .. } => 1.0 / weights::MESSAGES_PER_TURN,
                _ => 0.0,
            };
        }
        let mut roots: Vec<&str> = [&session.cwd, &session.first_cwd]
            .into_iter()
            .flatten()
            .map(|root| root.trim_end_matches(['/', '\\']))
            .collect();
        // An agent that has moved into a subfolder is still in the project where it started.
        if let [last, first] = roots[..]
            && last.starts_with(first)
            && !last.contains("worktree")
            && !last.contains("/.git/")
        {
            roots.remove(0);
        }
        if let Some(worktree) = other_worktree(events, runs, &roots) {
            roots = vec![worktree];
        }
        let is_guessed = roots.is_empty();
        if is_guessed {
            roots.extend(common_folder(events));
        }
        Writer { redaction, roots, is_guessed, ages }
    }

    /// The directory that paths are relative to.
    pub(crate) fn root(&self) -> Option<&str> {
        self.roots.first().copied().filter(|_| !self.is_guessed)
    }

    /// The folder that paths are relative to instead, where the directory is not known.
    pub(crate) fn guessed_root(&self) -> Option<&str> {
        self.roots.first().copied().filter(|_| self.is_guessed)
    }

    /// 1 for the last event, falling towards 0 with age.
    pub(crate) fn recency(&self, index: usize) -> f32 {
        1.0 / (1.0 + self.ages.get(index).copied().unwrap_or(0.0) / weights::HALF_AGE)
    }

    /// The whole text without secrets or terminal escapes. Every cut must come after this.
    pub(crate) fn clean<'t>(&self, text: &'t str) -> Cow<'t, str> {
        clean(text, self.redaction)
    }

    /// The text on one line of at most `limit` characters.
    pub(crate) fn line(&self, text: &str, limit: usize) -> String {
        let text = self.clean(text);
        let words: Vec<&str> = text.split_whitespace().take(limit).collect();
        let line = self
            .roots
            .iter()
            .filter(|root| root.len() > 1)
            .fold(words.join(" "), |line, root| line.replace(&format!(" {root}/"), " "));
        clip(&line, limit).into_owned()
    }

    /// A command on one line, without a leading change to the project's own directory.
    pub(crate) fn command(&self, script: &str, limit: usize) -> String {
        let after_cd =
            |root: &&str| script.strip_prefix("cd ")?.strip_prefix(*root)?.strip_prefix(" && ");
        self.line(
            self.roots.iter().find_map(after_cd).unwrap_or(script).trim_end_matches(" 2>&1"),
            limit,
        )
    }

    /// The same without any leading change of directory, where there is only room for the verb.
    pub(crate) fn call(&self, script: &str, limit: usize) -> String {
        let script = self.clean(script);
        let after_cd = script.strip_prefix("cd ").and_then(|rest| rest.split_once(" && "));
        self.command(after_cd.map_or(&script, |split| split.1), limit)
    }

    pub(crate) fn evidence(&self, output: &str) -> Evidence {
        Evidence::read(&self.clean(output))
    }

    /// A path relative to the project, or to the folder above it.
    pub(crate) fn path(&self, path: &str) -> String {
        let within = |root: &str| path.strip_prefix(root)?.strip_prefix(['/', '\\']);
        let inside =
            self.roots.iter().find_map(|root| within(root).or((path == *root).then_some(".")));
        let parent = self
            .root()
            .and_then(|root| root.rsplit_once('/'))
            .map(|split| split.0)
            .filter(|parent| parent.matches('/').count() > 1);
        match (inside, parent.and_then(within)) {
            (Some(inside), _) => inside.trim_start_matches("./").to_owned(),
            (None, Some(beside)) => format!("../{beside}"),
            (None, None) => path.trim_start_matches("./").to_owned(),
        }
    }

    /// A directory, unless it is the project's own.
    pub(crate) fn elsewhere(&self, directory: &str) -> Option<String> {
        Some(self.path(directory))
            .filter(|path| !matches!(path.as_str(), "" | ".") && !path.contains('$'))
    }
}

pub(crate) fn clean(text: &str, redaction: Redaction) -> Cow<'_, str> {
    match printable(text) {
        Cow::Borrowed(text) => redaction.apply(text),
        Cow::Owned(text) => Cow::Owned(redaction.apply(&text).into_owned()),
    }
}

/// A checkout outside the session's own directory, if the last edits and commands were all there.
fn other_worktree<'a>(events: &[Event], runs: &'a [Run<'a>], roots: &[&str]) -> Option<&'a str> {
    const ENOUGH: usize = 3;
    let edited = events.iter().rev().filter_map(|event| match &event.what {
        What::Edit { path, .. } if !event.delegated => Some(path),
        _ => None,
    });
    let edited: Vec<&String> = edited.take(ENOUGH).collect();
    let last = runs.iter().rfind(|run| !run.event.delegated)?;
    let directory = last.directory(last.parts.len())?.trim_end_matches('/');
    let is_under = |path: &str, root: &str| {
        path.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let is_apart =
        roots.iter().all(|root| !is_under(directory, root) && !is_under(root, directory));
    let holds_work = edited.len() == ENOUGH && edited.iter().all(|path| is_under(path, directory));
    (is_apart && holds_work && !roots.is_empty() && !directory.contains("/tmp/"))
        .then_some(directory)
}

/// The deepest folder that holds all of several edited files, if naming it once saves anything.
fn common_folder(events: &[Event]) -> Option<&str> {
    let mut paths = events.iter().filter_map(|event| match &event.what {
        What::Edit { path, .. } => Some(path.as_str()),
        _ => None,
    });
    let first = paths.next()?;
    let shared = |path: &str| first.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    let length = first.floor_char_boundary(paths.filter(|path| *path != first).map(shared).min()?);
    Some(&first[..first[..length].rfind(['/', '\\'])?]).filter(|folder| folder.len() > 20)
}
