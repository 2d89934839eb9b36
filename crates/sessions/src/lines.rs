//! Reads a JSON Lines file on all cores, in one pass and in bounded memory.
//!
//! The file is cut into blocks, and a reader's `parse` function turns each line into steps. Blocks
//! are taken from the end. Once enough recent text is in hand, the older ones are only skimmed: the
//! user's words, edits, plans and parent links are kept, and the rest is counted. Which blocks are
//! skimmed depends on the content alone, never on the number of threads.

pub(crate) mod block;
pub(crate) mod repair;

use std::ops::Range;

use crate::json::Raw;
use crate::session::{Draft, Facts};
use crate::step::{Entry, Step};
use crate::tree::{Node, Role};
use crate::{Error, Input, Position, parallel};
use block::Line;

/// Small enough to stay in a core's cache and to share out a session of a megabyte.
const BLOCK: u64 = 256 << 10;
/// The blocks that are read between two looks at how much text is in hand.
const WAVE: usize = 16;
/// The recent text that is kept in full: about 30 MB of session file, or many days of work.
const RECENT_TEXT: usize = 8 << 20;
/// The first blocks are never skimmed, because they hold the goal or an earlier handoff.
const OPENING_BLOCKS: usize = 4;
/// The first read from either end of a file that is only being listed.
const GLANCE: u64 = 4 << 10;
/// The damaged lines that get a warning of their own.
const LOCATED_WARNINGS: usize = 5;

/// How much of a file is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// All of it, skimmed.
    Skim,
    /// The first prompt and the last steps, for a listing. Line numbers are then meaningless.
    Ends,
}

/// A reader's own record, for what it can settle only in file order.
pub(crate) trait Item: Send {
    /// The step that it stands for, if it is simply that.
    fn step(&self) -> Option<&Step>;

    /// The bytes of text that it holds.
    fn weight(&self) -> usize {
        self.step().map_or(0, Step::weight)
    }
}

impl Item for Step {
    fn step(&self) -> Option<&Step> {
        Some(self)
    }
}

/// Turns one line into items. It must not write to the sink before it can no longer fail.
pub(crate) type Parse<T> = fn(&str, &mut Sink<T>) -> serde_json::Result<()>;

/// What one block of lines yields.
pub(crate) struct Sink<T> {
    /// Whether to leave out the agent's prose, commands and tool output. See [`Sink::skims`].
    skimming: bool,
    pub(crate) facts: Facts,
    /// Whether the current record is a subagent's.
    pub(crate) delegated: bool,
    line: u32,
    time: i64,
    nodes: Vec<Node>,
    entries: Vec<Entry<T>>,
    skimmed: usize,
    damaged: Vec<(u32, &'static str)>,
}

impl<T: Item> Sink<T> {
    fn new(skimming: bool) -> Sink<T> {
        let (nodes, entries, damaged) = (Vec::new(), Vec::new(), Vec::new());
        Sink {
            skimming,
            facts: Facts::default(),
            delegated: false,
            line: 0,
            time: 0,
            nodes,
            entries,
            skimmed: 0,
            damaged,
        }
    }

    pub(crate) fn is_skimming(&self) -> bool {
        self.skimming
    }

    /// Whether a message or a call that only matters while recent is to be counted, not kept.
    pub(crate) fn skims(&mut self) -> bool {
        self.skimmed += usize::from(self.skimming);
        self.skimming
    }

    pub(crate) fn push(&mut self, step: impl Into<T>) {
        let at = Position { linked: None, line: self.line };
        self.entries.push(Entry {
            at,
            time: self.time,
            delegated: self.delegated,
            step: step.into(),
        });
    }

    /// Notes the current record's RFC 3339 time.
    pub(crate) fn saw_time(&mut self, time: &str) {
        if !time.is_empty()
            && let Ok(time) = time.parse::<jiff::Timestamp>()
        {
            self.set_time(time);
        }
    }

    /// The same, in any of the forms that [`Raw::time`] reads.
    pub(crate) fn saw(&mut self, time: Raw<'_>) {
        if let Some(time) = time.time() {
            self.set_time(time);
        }
    }

    fn set_time(&mut self, time: jiff::Timestamp) {
        self.time = time.as_millisecond();
        self.facts.saw_time(self.time);
    }

    /// Places the current record in the session's tree. An empty parent makes it a root.
    pub(crate) fn link(&mut self, id: &str, parent: &str, role: Role) {
        if !id.is_empty() {
            self.nodes.push(Node::new(id, parent, self.line, role));
        }
    }

    fn take(&mut self, line: Line<'_>, parse: Parse<T>) {
        self.line += 1;
        let damage = match line {
            Line::TooLong => Some("is over the limit of 128 MiB for one record"),
            Line::Bytes(bytes) => repair::parse(bytes, |text| parse(text, self)),
        };
        self.damaged.extend(damage.map(|damage| (self.line, damage)));
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.entries.iter().filter_map(|entry| entry.step.step())
    }
}

/// A whole file's items and tree, and a draft that lacks only its entries.
pub(crate) struct Scan<T> {
    pub(crate) entries: Vec<Entry<T>>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) draft: Draft,
}

pub(crate) fn scan<T: Item>(input: &Input, parse: Parse<T>) -> Result<Scan<T>, Error> {
    let read = |buffer: &mut Vec<u8>, range: Range<u64>, skimming: bool| {
        let mut sink = Sink::new(skimming);
        let end = block::for_each_line(input, range, buffer, |line| {
            sink.take(line, parse);
            true
        });
        sink.nodes.shrink_to_fit();
        sink.entries.shrink_to_fit();
        Ok((sink, end.map_err(Error::io(&input.name))?))
    };
    let sinks = match input.extent {
        Extent::Ends => read_ends(input.length, read)?,
        Extent::Whole => read_blocks(input.length, RECENT_TEXT, read)?,
        Extent::Skim => read_blocks(input.length, 0, read)?,
    };
    Ok(join(input, sinks))
}

/// Reads the lines that start in a range, and returns them with the offset where they end.
trait ReadRange<T>: Fn(&mut Vec<u8>, Range<u64>, bool) -> Result<(Sink<T>, u64), Error> + Sync {}
impl<T, F: Fn(&mut Vec<u8>, Range<u64>, bool) -> Result<(Sink<T>, u64), Error> + Sync> ReadRange<T>
    for F
{
}

fn read_blocks<T: Item>(
    length: u64,
    wanted: usize,
    read: impl ReadRange<T>,
) -> Result<Vec<Sink<T>>, Error> {
    let starts: Vec<u64> = (0..length).step_by(BLOCK as usize).collect();
    let (mut left, mut kept, mut waves) = (&starts[..], 0, Vec::new());
    while !left.is_empty() {
        let has_enough = kept >= wanted;
        let wave;
        (left, wave) = left.split_at(if has_enough { 0 } else { left.len().saturating_sub(WAVE) });
        let sinks = parallel::map(wave, |buffer, start| {
            let is_opening = wanted > 0 && *start < BLOCK * OPENING_BLOCKS as u64;
            read(buffer, *start..start + BLOCK, has_enough && !is_opening).map(|(sink, _)| sink)
        });
        let sinks = sinks.into_iter().collect::<Result<Vec<_>, _>>()?;
        if !has_enough {
            kept += sinks
                .iter()
                .flat_map(|sink| &sink.entries)
                .map(|entry| entry.step.weight())
                .sum::<usize>();
        }
        waves.push(sinks);
    }
    Ok(waves.into_iter().rev().flatten().collect())
}

fn read_ends<T: Item>(length: u64, read: impl ReadRange<T>) -> Result<Vec<Sink<T>>, Error> {
    let (mut buffer, mut sinks) = (Vec::new(), Vec::new());
    let (mut head_end, mut size) = (0, GLANCE);
    while head_end < length
        && !sinks.last().is_some_and(|sink: &Sink<T>| sink.steps().any(Step::opens_session))
    {
        let (sink, end) = read(&mut buffer, head_end..head_end + size, false)?;
        (head_end, size) = (end.max(head_end + size), (size * 2).min(BLOCK));
        sinks.push(sink);
    }
    let head = sinks.len();
    let (mut tail_start, mut size) = (length, GLANCE);
    while tail_start > head_end
        && !sinks.get(head).is_some_and(|sink| sink.steps().any(Step::shows_state))
    {
        let start = tail_start.saturating_sub(size).max(head_end);
        sinks.insert(head, read(&mut buffer, start..tail_start, false)?.0);
        (tail_start, size) = (start, (size * 2).min(BLOCK));
    }
    // Half a tree cannot tell which branch is live.
    sinks.iter_mut().for_each(|sink| sink.nodes.clear());
    Ok(sinks)
}

/// Puts the blocks together, and turns their own line numbers into the file's.
fn join<T>(input: &Input, sinks: Vec<Sink<T>>) -> Scan<T> {
    let mut scan = Scan {
        entries: Vec::with_capacity(sinks.iter().map(|sink| sink.entries.len()).sum()),
        nodes: Vec::with_capacity(sinks.iter().map(|sink| sink.nodes.len()).sum()),
        draft: Draft::default(),
    };
    let (mut before, mut damaged) = (0u32, 0);
    for sink in sinks {
        scan.nodes.extend(sink.nodes.into_iter().map(|node| node.after(before)));
        for mut entry in sink.entries {
            entry.at.line = entry.at.line.saturating_add(before);
            scan.entries.push(entry);
        }
        for (line, damage) in sink.damaged {
            damaged += 1;
            if damaged <= LOCATED_WARNINGS {
                let line = line.saturating_add(before);
                scan.draft
                    .warnings
                    .push(format!("{}: line {line} {damage}, and was skipped", input.name));
            }
        }
        scan.draft.facts.extend(sink.facts);
        scan.draft.skimmed += sink.skimmed;
        before = before.saturating_add(sink.line);
    }
    if damaged > LOCATED_WARNINGS {
        scan.draft
            .warnings
            .push(format!("{}: {damaged} damaged lines were skipped in all", input.name));
    }
    scan
}
