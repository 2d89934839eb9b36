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
    /// A file that must be read whole is too large.
    #[error("{name} is over the limit of 2 GiB for one document; export fewer conversations")]
    TooLarge {
        /// The input.
        name: String,
    },
    /// A JSON document does not parse.
    #[error("{name} is not valid JSON; export it again, or mend it at the place named")]
    Json {
        /// The input.
        name: String,
        /// The cause, with its line and column.
        source: serde_json::Error,
    },
    /// An archive has no conversations in it.
    #[error("{name} holds no conversations.json; unpack it and name the session file inside")]
    NotAnExport {
        /// The input.
        name: String,
    },
    /// SQLite refused.
    #[error(
        "cannot read the database {name}: {problem}; try again, or export the session from its agent"
    )]
    Database {
        /// The input.
        name: String,
        /// What SQLite said.
        problem: String,
    },
    /// A database came as a stream.
    #[error("{name} is a database, which cannot be read from a stream; give its path instead")]
    NeedsPath {
        /// The input.
        name: String,
    },
    /// A choice was made in a file that offers none.
    #[error("{name} is not a file of several conversations; leave out --conversation")]
    NoChoice {
        /// The input.
        name: String,
    },
    /// A title or an id names no conversation, or several.
    #[error(
        "`{wanted}` names {count} conversations in {name}; give --conversation one of these ids or titles:{candidates}"
    )]
    Choice {
        /// The input.
        name: String,
        /// What was asked for.
        wanted: String,
        /// How many match.
        count: usize,
        /// The newest that match, or the newest of all, each on a line and redacted.
        candidates: String,
    },
}

impl Error {
    pub(crate) fn io(name: impl ToString) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { name: name.to_string(), source }
    }
}
