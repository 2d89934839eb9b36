//! The ledger of checks: what was run, how it really ended, and whether that still holds.

mod counts;
mod evidence;
mod marks;
mod tools;
mod verdict;

use passdown_packet::{By, Field, Item, Kind, Status, counted};
use passdown_sessions::{Command, Event, Exit, Output};

pub(crate) use evidence::{Evidence, complains, is_error};
use tools::{ANY, Purpose, Tool};

use crate::files::Edits;
use crate::passage::Passage;
use crate::runs::Run;
use crate::shell::{self, Simple, Then};
use crate::weights;
use crate::writer::Writer;

/// How many of the newest checks are judged. Older ones have long been run again.
const NEWEST: usize = 40;
const NAMES_SHOWN: usize = 4;
const ERRORS_SHOWN: usize = 3;

struct Check<'a> {
    run: &'a Run<'a>,
    /// The checks among the run's parts, with their indexes.
    tools: Vec<(usize, Tool)>,
    status: Status,
    doubt: &'static str,
    evidence: Evidence,
    /// The run in which the outcome is seen: itself, or a later look at its log.
    witness: &'a Run<'a>,
}

pub(crate) fn is_check(run: &Run<'_>) -> bool {
    run.parts.iter().filter_map(tools::recognise).any(|tool| tool.purpose != Purpose::Start)
}

pub(crate) struct Ledger {
    /// The checks that still say something, and what blocks the work if one of them fails.
    pub(crate) passages: Vec<Passage>,
    /// The tests that failed once and have passed since.
    pub(crate) fixed: Vec<String>,
}

pub(crate) fn ledger(
    events: &[Event],
    runs: &[Run<'_>],
    edits: &Edits,
    writer: &Writer<'_>,
) -> Ledger {
    let checks = (0..runs.len()).rev().filter_map(|at| Check::judge(&runs[at], &runs[at + 1..]));
    let mut checks: Vec<Check<'_>> = checks.take(NEWEST).collect();
    checks.reverse();
    checks.sort_by_cached_key(|check| check.ended(events));

    let (mut passages, mut fixed, mut shown) = (Vec::new(), Vec::new(), 0u8);
    for (at, check) in checks.iter().enumerate().rev() {
        if let Some(later) = checks[at + 1..].iter().rfind(|later| later.replaces(check)) {
            fixed.extend(
                check
                    .evidence
                    .failing
                    .iter()
                    .filter(|_| later.status == Status::Pass)
                    .take(NAMES_SHOWN)
                    .cloned(),
            );
            continue;
        }
        let edited = edits.files_after(check.run.index);
        let order = check.ended(events);
        // The forge's pending jobs are something to wait for, not the state of the tests.
        let is_waiting = check.status == Status::Unknown && check.purpose() == Purpose::Ci;
        let is_newest = shown == 0 && !is_waiting;
        let age = writer.recency(order);
        let priority = match check.status {
            _ if is_newest => weights::ESSENTIAL,
            Status::Fail if edited == 0 => weights::FAILED_CHECK,
            Status::Fail => weights::EARLIER_CHECK * age * 2.0 / f32::from(shown.max(1)),
            _ => weights::EARLIER_CHECK * age / f32::from(shown.max(1)),
        };
        let is_blocking = check.status == Status::Fail && (is_newest || edited == 0);
        let trouble = check.trouble(writer);
        let details = [
            check.outcome(writer),
            trouble.clone().filter(|_| !is_blocking).map(|text| writer.line(&text, 160)),
        ];
        let details: Vec<String> = details.into_iter().flatten().collect();
        let mut text = check.command(writer);
        if !details.is_empty() {
            text += &format!(": {}", details.join("; "));
        }
        if edited > 0 && is_newest {
            text += &format!(" ({} edited since)", counted(edited, "file"));
        }
        let mut item = Item::new(
            Field::Completed,
            if is_waiting { Kind::Work } else { Kind::Check },
            By::Tool,
            text,
        );
        (item.status, item.stale) = (Some(check.status), (!is_waiting).then_some(edited > 0));
        passages.push(Passage::fact(item, check.witness.at(), order, priority));
        if is_blocking {
            let text = trouble
                .unwrap_or_else(|| format!("{} fails; see Verification.", check.command(writer)));
            let text =
                if edited > 0 { format!("{text} (not rerun since the last edits)") } else { text };
            let item = Item::new(Field::Blocker, Kind::Error, By::Tool, text);
            let priority = if is_newest { weights::ESSENTIAL } else { weights::FAILED_CHECK * age };
            passages.push(Passage::fact(item, check.witness.at(), order, priority));
        }
        shown += u8::from(!is_waiting);
    }
    Ledger { passages, fixed }
}

impl<'a> Check<'a> {
    fn judge(run: &'a Run<'a>, later: &'a [Run<'a>]) -> Option<Check<'a>> {
        let tools: Vec<(usize, Tool)> = run
            .parts
            .iter()
            .enumerate()
            .filter_map(|(at, part)| Some((at, tools::recognise(part)?)))
            .take(16)
            .collect();
        let mut tools = tools;
        if tools.iter().any(|(_, tool)| tool.purpose != Purpose::Start) {
            tools.retain(|(_, tool)| tool.purpose != Purpose::Start);
        }
        let (last, tool) = tools.last()?;
        let purpose = if tools.iter().any(|(_, tool)| tool.purpose == Purpose::Test) {
            Purpose::Test
        } else {
            tool.purpose
        };
        let mut evidence = Evidence::read(run.output());
        let (mut status, mut doubt) = verdict::decide(run, *last, purpose, &evidence);
        let mut witness = run;
        let is_logged = status == Status::Unknown || evidence.lines == 0;
        for reader in readers_of_log(&run.parts[*last], later).filter(|_| is_logged) {
            let logged = Evidence::read(reader.output());
            let output =
                Output { at: reader.at(), text: reader.output().to_owned(), exit: Exit::Unknown };
            let command = Command { output: Some(output), ..Command::default() };
            let look = Run {
                index: run.index,
                event: run.event,
                command: &command,
                parts: shell::parse("log"),
            };
            let (seen, _) = verdict::decide(&look, 0, purpose, &logged);
            if seen != Status::Unknown && (status != Status::Fail || seen == Status::Fail) {
                (status, doubt, evidence, witness) = (seen, "", logged, reader);
            }
        }
        let says_nothing = purpose == Purpose::Start && status == Status::Unknown;
        (!says_nothing).then_some(Check { run, tools, status, doubt, evidence, witness })
    }

    fn purpose(&self) -> Purpose {
        self.tools[0].1.purpose
    }

    /// The index of the event at which the result came, which for a background run is late.
    fn ended(&self, events: &[Event]) -> usize {
        let (at, start) = (self.witness.at(), self.witness.index);
        let before = events[start..]
            .iter()
            .take(2000)
            .take_while(|event| event.at.linked != at.linked || event.at.line <= at.line);
        let own = before.enumerate().filter(|(_, event)| event.at.linked == at.linked);
        start + own.last().map_or(0, |(offset, _)| offset)
    }

    /// Whether this later check leaves nothing for the earlier one to say.
    fn replaces(&self, earlier: &Check<'_>) -> bool {
        if self.status == Status::Unknown && earlier.status != Status::Unknown {
            return false;
        }
        if self.status == Status::Fail
            && !self.evidence.errors.is_empty()
            && self.evidence.errors.first() == earlier.evidence.errors.first()
        {
            return true;
        }
        let is_covered = |(part, tool): &(usize, Tool)| {
            let directory = earlier.run.directory(*part);
            self.tools.iter().any(|(own_part, own)| {
                let is_same_place = match (self.run.directory(*own_part), directory) {
                    (Some(own), Some(other)) => {
                        other.starts_with(own) || own.ends_with(other) || other.ends_with(own)
                    }
                    _ => true,
                };
                covers(own, tool) && (is_same_place || earlier.status != Status::Fail)
            })
        };
        let is_test = |(_, tool): &&(usize, Tool)| tool.purpose == Purpose::Test;
        match earlier.tools.iter().any(|tool| is_test(&tool))
            && !earlier.evidence.failing.is_empty()
        {
            true => earlier.tools.iter().filter(is_test).all(is_covered),
            false => earlier.status == Status::Unknown || earlier.tools.iter().all(is_covered),
        }
    }

    fn command(&self, writer: &Writer<'_>) -> String {
        let mut commands: Vec<String> =
            self.tools.iter().map(|(at, _)| self.run.parts[*at].display()).collect();
        commands.dedup();
        let mut text = format!("`{}`", writer.line(&commands.join("; "), 120));
        if let Some(directory) =
            self.run.directory(self.tools[0].0).and_then(|path| writer.elsewhere(path))
        {
            text += &format!(" in {}", writer.line(&directory, 80));
        }
        if self.purpose() == Purpose::Start {
            text += ", its build only";
        }
        if self.run.event.delegated {
            text += ", run by a subagent";
        }
        text
    }

    /// The counts, in the runner's own words where they are short.
    fn outcome(&self, writer: &Writer<'_>) -> Option<String> {
        let Evidence { passed, failed, summaries, .. } = &self.evidence;
        if self.doubt == verdict::NOT_STARTED {
            let evidence = writer.evidence(self.witness.output());
            let why = evidence.false_start().map(|why| format!(" ({})", writer.line(why, 100)));
            return Some(format!("{}{}", self.doubt, why.unwrap_or_default()));
        }
        if self.status == Status::Unknown {
            return Some(self.doubt.to_owned());
        }
        let own = |line: &String| {
            let line = line.trim_start_matches("Tests").split(" in ").next().unwrap_or_default();
            line.split(" (").next().unwrap_or_default().trim_matches(['=', ':', ' ']).to_owned()
        };
        let words = summaries.iter().map(own).collect::<Vec<_>>().join(", ");
        match (passed, failed) {
            _ if !words.is_empty()
                && summaries.len() <= 2
                && (*failed == 0 || !words.contains("tests failed"))
                && words.len() < 40 =>
            {
                Some(writer.line(&words, 60))
            }
            (0, 0) => None,
            (passed, 0) => Some(format!("{passed} passed")),
            (0, failed) => Some(format!("{failed} failed")),
            (passed, failed) => Some(format!("{passed} passed, {failed} failed")),
        }
    }

    /// The failing tests and the first errors.
    fn trouble(&self, writer: &Writer<'_>) -> Option<String> {
        if self.status != Status::Fail {
            return None;
        }
        // The verdict came from the raw output. What is quoted must come from the redacted one.
        let Evidence { failing, errors, closing, last_lines, .. } =
            writer.evidence(self.witness.output());
        let mut lines = Vec::new();
        if !failing.is_empty() {
            let names = failing
                .iter()
                .take(NAMES_SHOWN)
                .map(|name| format!("`{}`", writer.line(name, 120)));
            let more = failing
                .len()
                .checked_sub(NAMES_SHOWN + 1)
                .map(|more| format!(" and {} more", more + 1));
            lines.push(format!(
                "Failing: {}{}",
                names.collect::<Vec<_>>().join(", "),
                more.unwrap_or_default()
            ));
        }
        let shown = failing.len().clamp(2, ERRORS_SHOWN);
        lines.extend(errors.iter().take(shown).map(|error| writer.line(error, 240)));
        if lines.is_empty() {
            // A bare FAIL means that the part of the output which says why was cut away.
            let closing = closing.iter().filter(|line| *line != "FAIL");
            lines.extend(last_lines.iter().chain(closing).map(|line| writer.line(line, 160)));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// A narrower run does not speak for a wider one, but tests that ran did build.
fn covers(later: &Tool, earlier: &Tool) -> bool {
    let is_related = later.ecosystem == earlier.ecosystem
        || ([later, earlier].iter().any(|tool| tool.ecosystem == ANY)
            && later.purpose != Purpose::Ci
            && earlier.purpose != Purpose::Ci);
    let is_within =
        |part: &String| earlier.scope.iter().any(|other| other.starts_with(part.as_str()));
    let is_as_wide = later.scope.iter().all(is_within)
        || (!earlier.scope.is_empty()
            && earlier.scope.iter().all(|part| {
                later
                    .scope
                    .iter()
                    .any(|own| part.starts_with(own.as_str()) || own.contains(part.as_str()))
            }));
    is_related
        && match (later.purpose, earlier.purpose) {
            (Purpose::Ci, Purpose::Ci) | (Purpose::Test | Purpose::Start, Purpose::Build) => true,
            (Purpose::Test | Purpose::Build | Purpose::Start, Purpose::Start) => true,
            (Purpose::Build, Purpose::Types) => is_as_wide,
            (own, other) => own == other && is_as_wide,
        }
}

/// The commands that look at the file into which a check wrote its output.
fn readers_of_log<'a>(
    check: &'a Simple,
    later: &'a [Run<'a>],
) -> impl Iterator<Item = &'a Run<'a>> {
    let log =
        check.writes.iter().find(|path| !path.starts_with("/dev/") && check.then != Then::Pipe);
    log.into_iter().flat_map(move |log| {
        let rewrites = |run: &Run<'_>| run.parts.iter().any(|part| part.writes.contains(log));
        let looks = later.iter().take(20).take_while(move |run| !rewrites(run));
        looks.filter(|run| run.command.script.contains(log.as_str()))
    })
}
