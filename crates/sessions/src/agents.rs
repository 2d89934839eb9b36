//! The registry of readers. A new agent is one module and one line in [`READERS`].

mod claude;
mod codex;
mod pi;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::json::Object;
use crate::lines::block::{self, Line};
use crate::lines::repair;
use crate::session::Draft;
use crate::store::Found;
use crate::{Environment, Error, Input};

static READERS: &[&Reader] = &[&claude::READER, &codex::READER, &pi::READER];

/// The lines that are looked at before a format counts as unknown.
const DETECTION_LINES: usize = 500;

pub(crate) struct Reader {
    id: &'static str,
    name: &'static str,
    /// Whether a record can only be this agent's.
    claims: fn(&Object<'_>) -> bool,
    pub(crate) read: fn(&Input) -> Result<Draft, Error>,
    pub(crate) store: Option<Store>,
}

/// Where an agent keeps its sessions.
pub(crate) struct Store {
    /// The folders or files to look in. They need not exist.
    pub(crate) roots: fn(&Environment) -> Vec<PathBuf>,
    /// Adds the sessions under one root.
    pub(crate) find: fn(&Path, &mut Found),
    /// The variable in which the agent tells its commands which session they run in.
    pub(crate) session_variable: Option<&'static str>,
}

/// An agent whose sessions can be read.
#[derive(Clone, Copy)]
pub struct Agent(&'static Reader);

impl Agent {
    /// Every agent.
    pub fn all() -> impl Iterator<Item = Agent> {
        READERS.iter().map(|reader| Agent(reader))
    }

    /// The short name in flags and JSON, such as `claude`.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// The name for people, such as `Claude Code`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The places where this agent would keep its sessions.
    pub fn stores(self, environment: &Environment) -> Vec<PathBuf> {
        self.0.store.as_ref().map_or_else(Vec::new, |store| (store.roots)(environment))
    }

    /// The id of this agent's session in which the current process runs, if it does.
    pub fn calling_session(self, environment: &Environment) -> Option<&str> {
        environment.text(self.0.store.as_ref()?.session_variable?)
    }

    pub(crate) fn reader(self) -> &'static Reader {
        self.0
    }

    pub(crate) fn names() -> String {
        Agent::all().map(Agent::name).collect::<Vec<_>>().join(", ")
    }
}

impl Input {
    /// Detects the agent from the content, whatever the file is called.
    pub fn agent(&self) -> Result<Agent, Error> {
        let (mut agent, mut seen, mut is_blank) = (None, 0, true);
        let visit = |line: Line<'_>| {
            if let Line::Bytes(bytes) = line {
                is_blank &= bytes.trim_ascii().is_empty();
                repair::parse(bytes, |text| {
                    let record = serde_json::from_str(text)?;
                    agent = agent.or_else(|| Agent::all().find(|agent| (agent.0.claims)(&record)));
                    Ok(())
                });
            }
            seen += 1;
            agent.is_none() && seen < DETECTION_LINES
        };
        block::for_each_line(self, 0..self.length, &mut Vec::new(), visit)
            .map_err(Error::io(&self.name))?;
        let name = self.name.clone();
        agent.ok_or(if is_blank { Error::Empty { name } } else { Error::UnknownFormat { name } })
    }
}

impl FromStr for Agent {
    type Err = String;

    fn from_str(name: &str) -> Result<Agent, String> {
        let spelt = name.replace(['-', '_'], " ");
        let is_named = |agent: &Agent| {
            agent.id().eq_ignore_ascii_case(name) || agent.name().eq_ignore_ascii_case(&spelt)
        };
        Agent::all().find(is_named).ok_or_else(|| {
            format!("known agents: {}", Agent::all().map(Agent::id).collect::<Vec<_>>().join(", "))
        })
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Agent) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Agent {}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
