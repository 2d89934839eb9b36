//! JSON, the exact form of a packet.

use std::fmt::Write;

use serde::Serialize;

use crate::text::is_unprintable;
use crate::{Brief, Estimate, Handoff, Item, Mode, Source};

const FORMAT: &str = "passdown/1";

#[derive(Serialize)]
struct Document {
    format: &'static str,
    mode: Mode,
    title: String,
    source: Option<Source>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    linked: Vec<Source>,
    items: Vec<Item>,
    omitted: usize,
    brief: Brief,
    estimate: Estimate,
    resume: [String; 5],
    warnings: Vec<String>,
}

impl Handoff {
    /// The packet as `passdown/1` JSON.
    pub fn to_json(&self) -> String {
        let packet = self.packet.clone();
        let document = Document {
            format: FORMAT,
            mode: packet.mode,
            title: packet.title,
            source: packet.source,
            linked: packet.linked,
            items: packet.items,
            omitted: packet.omitted,
            brief: self.brief(),
            estimate: self.estimate(),
            resume: self.resume(),
            warnings: self.warnings(),
        };
        let json = serde_json::to_string_pretty(&document).expect("a packet has only string keys");
        escape_unprintable(&json) + "\n"
    }
}

/// JSON allows DEL, the C1 controls and direction overrides in strings, but terminals obey them.
fn escape_unprintable(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_unprintable(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
