//! The session's commands, each parsed once for the ledger, the side effects and the files.

use passdown_sessions::{Command, Event, Exit, Position, What};

use crate::shell::{self, Simple};

pub(crate) struct Run<'a> {
    /// The index of its event.
    pub(crate) index: usize,
    pub(crate) event: &'a Event,
    pub(crate) command: &'a Command,
    pub(crate) parts: Vec<Simple>,
}

pub(crate) fn parse(events: &[Event]) -> Vec<Run<'_>> {
    let runs = events.iter().enumerate().filter_map(|(index, event)| match &event.what {
        What::Command(command) => {
            Some(Run { index, event, command, parts: shell::parse(&command.script) })
        }
        _ => None,
    });
    runs.collect()
}

impl Run<'_> {
    /// Where the result is recorded, or else the call.
    pub(crate) fn at(&self) -> Position {
        self.command.output.as_ref().map_or(self.event.at, |output| output.at)
    }

    pub(crate) fn output(&self) -> &str {
        self.command.output.as_ref().map_or("", |output| &output.text)
    }

    pub(crate) fn exit(&self) -> Option<Exit> {
        self.command.output.as_ref().map(|output| output.exit)
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.exit(), Some(Exit::Failed | Exit::Code(_)))
            && self.exit() != Some(Exit::Code(0))
    }

    /// The directory in which a part ran, if the call or an earlier `cd` says.
    pub(crate) fn directory(&self, part: usize) -> Option<&str> {
        let change =
            self.parts[..part].iter().rev().take(32).find(|simple| simple.program() == "cd");
        change.and_then(|cd| cd.operands().next()).or(self.command.directory.as_deref())
    }

    /// The last absolute directory that a part is known to have run in or under.
    pub(crate) fn base(&self, part: usize) -> Option<&str> {
        let changes = self.parts[..part].iter().rev().take(32).filter(|it| it.program() == "cd");
        let mut directories = changes.filter_map(|cd| cd.operands().next());
        directories.find(|path| path.starts_with(['/', '~'])).or(self.command.directory.as_deref())
    }

    /// Whether it plainly changes nothing, so that running it twice does no harm.
    pub(crate) fn only_looks(&self) -> bool {
        let looks = |part: &Simple| match part.program() {
            "cat" | "cd" | "echo" | "find" | "grep" | "head" | "jq" | "ls" | "nl" | "ps"
            | "pwd" | "rg" | "sleep" | "tail" | "wc" => true,
            "sed" => part.has(&["-n"]),
            "git" | "gh" => part
                .operands()
                .take(2)
                .any(|verb| matches!(verb, "status" | "diff" | "log" | "show" | "view" | "list")),
            _ => part.has(&["--help", "--version"]),
        };
        self.parts
            .iter()
            .all(|part| part.writes.iter().all(|path| path == "/dev/null") && looks(part))
    }

    /// Whether work was committed, pushed or merged.
    pub(crate) fn ships(&self) -> bool {
        let ships = |part: &Simple| match part.program() {
            "git" => matches!(part.operands().next(), Some("commit" | "push")),
            "gh" => matches!(part.operands().nth(1), Some("create" | "merge")),
            _ => false,
        };
        !self.has_failed() && self.parts.iter().any(ships)
    }

    /// Whether passdown itself is run, other than to look something up.
    pub(crate) fn hands_off(&self) -> bool {
        self.parts.iter().any(|part| {
            // Given a session or a packet, passdown picks work up.
            let is_own = matches!(part.operands().next(), None | Some("to" | "new"))
                || part.has(&["-o", "--format", "--copy", "--brief"]);
            (part.program() == "passdown"
                && is_own
                && !part.has(&["--other", "--help", "--version"]))
                || part.writes.iter().any(|path| path.ends_with(".badger-handoff"))
        })
    }
}
