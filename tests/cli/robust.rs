//! Damaged sessions, input past the limits, and writing that goes wrong.
#![allow(clippy::unwrap_used)]

mod damage;
mod limits;
mod writing;

use serde_json::{Value, json};

/// A Claude Code record with one message.
fn record(role: &str, content: &Value) -> String {
    let message = json!({"role": role, "content": content});
    format!(r#"{{"parentUuid":null,"type":"{role}","sessionId":"s1","message":{message}}}"#) + "\n"
}

fn prompt(text: &str) -> String {
    record("user", &text.into())
}
