//! Why a session could not be read.

use std::io;

use crate::Agent;

/// Why a session could not be read. Each message names the input and a next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("cannot read {name}")]
    Io {
        /// The input.
        name: String,
        /// The cause.
        source: io::Error,
    },
    /// There is nothing in the input.
    #[error("{name} is empty; name a session that has at least one turn")]
    Empty {
        /// The input.
        name: String,
    },
    /// No reader recognises the content.
    #[error("{name} is in no session format that passdown knows; it reads {}", Agent::names())]
    UnknownFormat {
        /// The input.
        name: String,
    },
    /// The format is known, but nobody says anything.
    #[error("{name} has no recognisable turn when read as a session of {}{damage}; choose another session", agent.name())]
    NoTurns {
        /// The input.
        name: String,
        /// The reader that was used.
        agent: Agent,
        /// The first damaged record, if there is one.
        damage: String,
    },
}

impl Error {
    pub(crate) fn io(name: impl ToString) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { name: name.to_string(), source }
    }
}
