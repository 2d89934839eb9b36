//! The repository as it stood when a packet was made.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Redaction;

/// The repository as it stood when the packet was made. It holds no file's content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Workspace {
    /// The Git branch, unless HEAD was detached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The commit that was checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The directory of the work, if it is below the repository's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subdirectory: Option<String>,
    /// The SHA-256 of each file touched, or null if it was absent, by its path from the root.
    pub files: BTreeMap<String, Option<String>>,
}

impl Workspace {
    pub(crate) fn redacted(mut self, redaction: Redaction) -> Workspace {
        let names = [&mut self.branch, &mut self.head, &mut self.subdirectory];
        for text in names.into_iter().chain(self.files.values_mut()).flatten() {
            *text = redaction.apply(text).into_owned();
        }
        // A redacted path names no file, and would later be reported as deleted.
        self.files.retain(|path, _| redaction.apply(path) == path.as_str());
        self
    }
}
