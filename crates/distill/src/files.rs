//! The files that were changed, with edit tools or through the shell.

mod commands;

use passdown_packet::{By, Field, Item, Kind, counted};
use passdown_sessions::{Change, Event, Exit, Position, What};
use rustc_hash::FxHashMap;

use crate::passage::Passage;
use crate::runs::Run;
use crate::weights;
use crate::writer::Writer;
use commands::{restored, shell_edits};

/// More files than this cannot be listed at any sensible budget.
const MOST_FILES: usize = 400;

/// Folders whose files are the agent's scratch paper, unless the project itself lies there.
const SCRATCH: &[&str] =
    &["/tmp/", "/private/tmp/", "/private/var/", "/var/folders/", "/dev/", "/proc/"];
#[rustfmt::skip]
const AGENT_FOLDERS: &[&str] = &[
    "/.claude/plans/", "/.claude/projects/", "/.codex/", "/.gemini/tmp/",
    "/.copilot/session-state/", ".passdown/",
];

/// Whether a part ran in a temporary folder outside the project, as an experiment does.
pub(crate) fn is_experiment(run: &Run<'_>, part: usize, writer: &Writer<'_>) -> bool {
    let base = run.base(part).map(|base| writer.path(base) + "/");
    base.is_some_and(|base| SCRATCH.iter().any(|folder| base.starts_with(folder)))
}

struct File {
    edits: usize,
    /// The index and the place of the last edit.
    last: (usize, Position),
    first_change: Change,
    last_change: Change,
    remark: &'static str,
    /// Whether it was first written whole by a command, which does not say if it existed.
    may_be_new: bool,
}

/// Every change, by file.
#[derive(Default)]
pub(crate) struct Edits {
    files: FxHashMap<String, File>,
    /// The index of each edit's event, with its file, in order.
    sequence: Vec<(usize, String)>,
}

impl Edits {
    pub(crate) fn collect(events: &[Event], runs: &[Run<'_>], writer: &Writer<'_>) -> Edits {
        let mut edits = Edits::default();
        let mut runs = runs.iter().peekable();
        for (index, event) in events.iter().enumerate() {
            let mut add = |path: &str, change, remark| {
                edits.add(writer.path(path), (index, event.at), change, remark)
            };
            match &event.what {
                What::Edit { path, change, confirmed: false } => {
                    add(path, *change, "last edit unconfirmed")
                }
                What::Edit { path, change, .. } => {
                    add(path, *change, if event.delegated { "by a subagent" } else { "" })
                }
                What::RewoundEdit(path) => add(
                    path,
                    Change::Modified,
                    "edited in a rewound turn, which may remain on disk",
                ),
                _ => {}
            }
            let Some(run) = runs.next_if(|run| run.index == index) else { continue };
            // A command that failed may still have edited, unless the edit was all that it did.
            if run.exit().is_none_or(|exit| exit == Exit::Killed)
                || (run.has_failed() && run.parts.len() == 1)
            {
                continue;
            }
            for (at, part) in run.parts.iter().enumerate() {
                for path in restored(part).filter(|_| !run.has_failed()) {
                    let file = edits.files.get_mut(&writer.path(path));
                    file.into_iter().for_each(|file| file.remark = "then restored from Git");
                }
                for (path, change) in shell_edits(part, &run.command.script) {
                    let directory = run.directory(at).filter(|_| !path.starts_with(['/', '~']));
                    let path = directory
                        .map_or_else(|| path.to_owned(), |directory| format!("{directory}/{path}"));
                    let shown = writer.path(&path);
                    if !path.contains(['$', '*', '{', '\n'])
                        && (path.starts_with('/') || !is_experiment(run, at, writer))
                        && (change != Change::Deleted
                            || edits.files.contains_key(&shown)
                            || part.program() == "git")
                    {
                        edits.add(shown.clone(), (index, event.at), change, "");
                        edits.files.entry(shown).and_modify(|file| {
                            file.may_be_new |= file.edits == 1 && !part.writes.is_empty()
                        });
                    }
                }
            }
        }
        edits
    }

    fn add(&mut self, path: String, last: (usize, Position), change: Change, remark: &'static str) {
        let is_scratch = SCRATCH.iter().any(|folder| path.starts_with(folder))
            || AGENT_FOLDERS.iter().any(|folder| path.contains(folder));
        if is_scratch
            || path.is_empty()
            || path.ends_with(".log")
            || path.ends_with(".badger-handoff")
        {
            return;
        }
        let new = File {
            edits: 0,
            last,
            first_change: change,
            last_change: change,
            remark,
            may_be_new: false,
        };
        let file = self.files.entry(path.clone()).or_insert(new);
        (file.edits, file.last, file.last_change, file.remark) =
            (file.edits + 1, last, change, remark);
        self.sequence.push((last.0, path));
    }

    /// The number of files that were edited after an event.
    pub(crate) fn files_after(&self, index: usize) -> usize {
        // Notes in a tool's own hidden folder change nothing that a check looks at.
        let is_note = |path: &str| {
            let is_hidden =
                path.starts_with('~') || (path.starts_with('.') && !path.starts_with(".."));
            let is_checkout = path.starts_with(".git/") || path.contains("worktree");
            path.ends_with(".md") && is_hidden && !is_checkout
        };
        self.files.iter().filter(|(path, file)| file.last.0 > index && !is_note(path)).count()
    }

    /// The file of each edit among these events.
    pub(crate) fn within(&self, events: &std::ops::Range<usize>) -> impl Iterator<Item = &str> {
        let start = self.sequence.partition_point(|(index, _)| *index < events.start);
        let end = self.sequence.partition_point(|(index, _)| *index < events.end);
        self.sequence[start..end].iter().map(|(_, path)| path.as_str())
    }

    /// The files with the most edits, and their counts.
    pub(crate) fn most_edited(&self) -> Vec<(&str, usize)> {
        let mut files: Vec<_> =
            self.files.iter().map(|(path, file)| (path.as_str(), file.edits)).collect();
        files.sort_unstable_by_key(|(path, edits)| (std::cmp::Reverse(*edits), *path));
        files
    }

    pub(crate) fn passages(&self, writer: &Writer<'_>) -> Vec<Passage> {
        let is_temporary = |file: &File| {
            (file.may_be_new || file.first_change == Change::Created)
                && file.last_change == Change::Deleted
        };
        let is_outside = |path: &str| path.starts_with(['/', '~']) && writer.root().is_some();
        let worth = |path: &str, file: &File| {
            let place = if is_outside(path) { weights::ASIDE } else { 1.0 };
            place * writer.recency(file.last.0) * (1.0 + file.edits as f32).ln()
        };
        let mut files: Vec<_> = self
            .files
            .iter()
            .filter(|(path, file)| {
                !(is_temporary(file) || (is_outside(path) && file.last_change == Change::Deleted))
            })
            .map(|(path, file)| (worth(path, file), path, file))
            .collect();
        files.sort_by(|a, b| {
            b.0.total_cmp(&a.0).then(b.2.last.0.cmp(&a.2.last.0)).then(a.1.cmp(b.1))
        });

        let passages = files.iter().take(MOST_FILES).zip(0u16..).map(|((_, path, file), place)| {
            let change = match (file.first_change, file.last_change, file.edits) {
                (_, Change::Deleted, _) => "deleted".to_owned(),
                (Change::Created, ..) => "new".to_owned(),
                (.., 1) => String::new(),
                (.., edits) => counted(edits, "edit"),
            };
            let remarks: Vec<&str> = [change.as_str(), file.remark]
                .into_iter()
                .filter(|text| !text.is_empty())
                .collect();
            let remarks = if remarks.is_empty() {
                String::new()
            } else {
                format!(" ({})", remarks.join(", "))
            };
            let item =
                Item::new(Field::Files, Kind::File, By::Tool, writer.line(path, 200) + &remarks);
            Passage::fact(
                item,
                file.last.1,
                file.last.0,
                weights::FILE / (1.0 + f32::from(place) * weights::LIST_DECAY),
            )
        });
        let base = writer
            .guessed_root()
            .map(|root| format!("These paths are under {}", writer.line(root, 200)));
        let base = base.map(|text| {
            Passage::remark(Item::new(Field::Files, Kind::Note, By::Tool, text), weights::BLOCKER)
        });
        passages.chain(base).collect()
    }
}
