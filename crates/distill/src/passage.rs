//! Passages: everything that could go into the handoff, cut into the pieces that selection weighs.

use std::borrow::Cow;

use passdown_packet::{By, Item, Redaction, clip, printable};
use passdown_sessions::{Event, Position, Session, What};

use crate::checks::Evidence;
use crate::prose::{self, Joint, Sentence};
use crate::runs::Run;
use crate::weights;
use crate::words::{self, Term};

/// One message or one fact. The pieces that are chosen from it become one item.
pub(crate) struct Passage {
    /// The item, without its text.
    pub(crate) item: Item,
    /// The index of its event, by which items are ordered.
    pub(crate) order: usize,
    pub(crate) pieces: Vec<Piece>,
    /// A piece of a later passage that may reverse this one, and must be shown if this one is.
    pub(crate) reversal: Option<(usize, usize)>,
}

pub(crate) struct Piece {
    pub(crate) sentence: Sentence,
    pub(crate) worth: Worth,
    pub(crate) terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Worth {
    /// A priority that does not depend on the words.
    Fixed(f32),
    /// A weight for the new information in the words. At 0 the piece is only kept for another's sake.
    Words(f32),
}

impl Piece {
    pub(crate) fn new(sentence: Sentence, worth: Worth) -> Piece {
        Piece { terms: words::terms(&sentence.text), sentence, worth }
    }
}

impl Passage {
    pub(crate) fn new(mut item: Item, at: Position, order: usize, pieces: Vec<Piece>) -> Passage {
        (item.line, item.linked) = (Some(at.line), at.linked.map(u32::from));
        Passage { item, order, pieces, reversal: None }
    }

    /// An item that is kept whole or not at all.
    pub(crate) fn fact(mut item: Item, at: Position, order: usize, priority: f32) -> Passage {
        let piece =
            Piece::new(Sentence::whole(std::mem::take(&mut item.text)), Worth::Fixed(priority));
        Passage::new(item, at, order, vec![piece])
    }

    /// A remark of passdown's own, which cites no line.
    pub(crate) fn remark(item: Item, priority: f32) -> Passage {
        let mut passage = Passage::fact(item, Position::default(), usize::MAX, priority);
        passage.item.line = None;
        passage
    }

    /// The chosen pieces as one quotation, with `…` wherever words were left out between them.
    pub(crate) fn quote(&self, chosen: &[usize]) -> String {
        let mut text = String::new();
        for (nth, &at) in chosen.iter().enumerate() {
            let sentence = &self.pieces[at].sentence;
            let is_cut = sentence.follows_cut || (nth > 0 && chosen[nth - 1] + 1 != at);
            if nth > 0 {
                let is_in_list = chosen[..nth]
                    .iter()
                    .rev()
                    .map(|at| self.pieces[*at].sentence.joint)
                    .find(|joint| *joint != Joint::Space)
                    == Some(Joint::Bullet);
                if is_cut && !text.ends_with('…') {
                    text += " …";
                }
                text += match sentence.joint {
                    Joint::Bullet => "\n- ",
                    Joint::Line => "\n",
                    Joint::Space if is_cut && is_in_list && sentence.needs.is_none() => "\n",
                    Joint::Space if text.ends_with('。') => "",
                    Joint::Space => " ",
                };
            } else if self.item.by == By::User && (at > 0 || is_cut) {
                text += "… ";
            }
            text += &sentence.text;
        }
        let has_more = chosen.last().is_some_and(|last| last + 1 < self.pieces.len());
        let is_broken_off =
            chosen.last().is_some_and(|last| prose::runs_on(&self.pieces[*last].sentence.text));
        if !text.ends_with('…')
            && ((has_more && (self.item.by == By::User || is_broken_off))
                || (text.ends_with([':', '：']) && self.item.by == By::Agent))
        {
            text += " …";
        }
        text
    }
}

/// Turns a session's raw text into text that may be shown, and knows how old each event is.
pub(crate) struct Writer<'a> {
    redaction: Redaction,
    /// The directories that paths are given relative to.
    roots: Vec<&'a str>,
    /// Each event's age, in turns.
    ages: Vec<f32>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        session: &'a Session,
        events: &[Event],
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
        Writer { redaction, roots, ages }
    }

    /// The directory that paths are relative to.
    pub(crate) fn root(&self) -> Option<&str> {
        self.roots.first().copied()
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
