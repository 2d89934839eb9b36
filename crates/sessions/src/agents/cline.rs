//! Cline and its forks Roo Code and Kilo Code: a document of Anthropic-style messages.
//!
//! The editor extensions keep `tasks/ID/api_conversation_history.json`. Cline's CLI keeps
//! `~/.cline/data/sessions/ID/ID.messages.json`, with the session's facts in `ID.json`.

mod message;

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::chat::{self, Speaker};
use super::{Reader, Store, editors};
use crate::format::{Body, Claims, Format, Records};
use crate::json::{Object, Raw};
use crate::lines::{self, Extent, Scan};
use crate::session::{Draft, Facts};
use crate::step::{Call, Entry, Key, Outcome, Step};
use crate::store::Found;
use crate::{Environment, Error, Input, Location, Stop};

const HISTORY: &str = "api_conversation_history.json";

pub(super) static READER: Reader = reader("cline", "Cline", |environment| {
    let own = environment.path_or("CLINE_DIR", ".cline").map(|cline| cline.join("data"));
    let data = environment.path("CLINE_DATA_DIR").or(own);
    let inside = |name| data.as_ref().map(|data| data.join(name));
    let sessions = environment.path("CLINE_SESSION_DATA_DIR").or(inside("sessions"));
    let extension = tasks(environment, "saoudrizwan.claude-dev");
    sessions.into_iter().chain(inside("tasks")).chain(extension).collect()
});
pub(super) static ROO: Reader =
    reader("roo", "Roo Code", |environment| tasks(environment, "rooveterinaryinc.roo-cline"));
pub(super) static KILO: Reader =
    reader("kilo", "Kilo Code", |environment| tasks(environment, "kilocode.kilo-code"));

pub(super) const FORMATS: &[Format] = &[
    document(|first| {
        let content = first.get("content").json();
        first.has("role")
            && (content.contains("<environment_details>") || content.contains("\"<task>"))
    }),
    document(|root| root.has("messages") && root.has("sessionId") && root.has("agent")),
    Format {
        claims: Claims::Document(|root| root.has("session_id") && root.has("messages_path")),
        body: Body::Records(|input, _| {
            let messages = input.path().map(|path| path.with_extension("messages.json"));
            let name = input.name.clone();
            unpack(&Input::open(&Location::file(messages.ok_or(Error::Empty { name })?))?)
        }),
        sessions: None,
    },
    Format {
        claims: Claims::Text(|opening| {
            let first = chat::turns(opening).into_iter().next()?.1;
            first.text().starts_with("<task>").then_some(0)
        }),
        body: Body::Records(markdown),
        sessions: None,
    },
];

/// The forks name their current mode by a slug. Only its store tells Kilo's file from Roo's.
pub(super) const FORK_FORMATS: &[Format] =
    &[document(|first| first.has("role") && first.get("content").json().contains("\\n<slug>"))];

const fn reader(
    id: &'static str,
    name: &'static str,
    roots: fn(&Environment) -> Vec<PathBuf>,
) -> Reader {
    let store = Some(Store { roots, find, session_variable: None });
    Reader { id, name, claims: |_| false, read, store }
}

const fn document(claims: fn(&Object<'_>) -> bool) -> Format {
    Format {
        claims: Claims::Document(claims),
        body: Body::Records(|input, _| unpack(input)),
        sessions: None,
    }
}

fn tasks(environment: &Environment, extension: &str) -> Vec<PathBuf> {
    editors::folders(environment, editors::ALL, &format!("globalStorage/{extension}/tasks"))
}

fn find(root: &Path, found: &mut Found) {
    found.add_files(root, 2, |name| name == HISTORY || name.ends_with(".messages.json"));
}

fn unpack(input: &Input) -> Result<Records, Error> {
    let document = input.document()?;
    let beside = |name: &str| {
        input
            .path()
            .and_then(|path| fs::read_to_string(path.with_file_name(name)).ok())
            .unwrap_or_default()
    };
    if document.json().starts_with('[') {
        let task = input
            .path()
            .and_then(Path::parent)
            .filter(|task| task.parent().is_some_and(|t| t.ends_with("tasks")));
        let id = task.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let item = beside("history_item.json");
        let item = Raw::new(&item).object();
        let facts = Facts::of(&id, "", &item.get("workspace").text());
        let is_helper = !item.get("parentTaskId").is_absent();
        return Ok(Records::of(Facts { is_helper, ..facts }, document));
    }
    let root = document.object();
    let id = root.get("sessionId").text();
    let manifest = beside(&format!("{}.json", crate::store::file_name(&id)));
    let manifest = Raw::new(&manifest).object();
    let metadata = manifest.get("metadata");
    let mut facts = Facts::of(&id, &metadata.at(&["title"]).text(), &manifest.get("cwd").text());
    Facts::update(&mut facts.branch, &metadata.at(&["git", "branch"]).text());
    facts.is_helper = !matches!(&*root.get("agent").text(), "" | "lead");
    Ok(Records::of(facts, root.get("messages")))
}

/// A task exported as Markdown has the same messages, with each one's blocks joined. Read as plain
/// chat text, its tool results would pass for the user's words.
fn markdown(input: &Input, _: &str) -> Result<Records, Error> {
    let mut records = Records::new(Facts::default());
    for (speaker, passage) in chat::turns(input.text()?) {
        let text = passage.text();
        let text = text.trim_start_matches("[Tool]\n");
        let (words, details) =
            text.split_at(text.rfind("\n<environment_details>").unwrap_or(text.len()));
        let role = if speaker == Speaker::User { "user" } else { "assistant" };
        let blocks = [words, details].map(|text| json!({"type": "text", "text": text}));
        records.push(&json!({"role": role, "content": blocks}).to_string());
    }
    Ok(records)
}

fn read(input: &Input) -> Result<Draft, Error> {
    let Scan { mut entries, draft, .. } = lines::scan(input, message::parse)?;
    pair(&mut entries);
    if let Some(path) =
        input.path().filter(|path| path.ends_with(HISTORY) && input.extent == Extent::Whole)
    {
        let stop = ending(&path.with_file_name("ui_messages.json"));
        entries.extend(entries.last().zip(stop).map(|(last, stop)| last.with(stop)));
    }
    Ok(Draft { entries, ..draft }.inferred())
}

/// A request that failed or was cancelled is recorded only among the messages that were shown.
fn ending(shown: &Path) -> Option<Step> {
    let shown = fs::read_to_string(shown).ok()?;
    let is_offer = |message: &Raw<'_>| message.at(&["ask"]).text().starts_with("resume_");
    let last = Raw::new(&shown).array().into_iter().rfind(|message| !is_offer(message))?.object();
    let text = last.get("text").text();
    if last.get("ask").text() == "api_req_failed" {
        return Some(Step::failure("", text));
    }
    let request = Raw::new(&text).object();
    match &*request.get("cancelReason").text() {
        "" => None,
        "user_cancelled" => Some(Step::stop(Stop::Interrupted)),
        _ => Some(Step::failure("", request.get("streamingFailedMessage").text())),
    }
}

/// A result often has no id, and then answers the first open call of the message before it.
fn pair(entries: &mut [Entry]) {
    let mut open: VecDeque<(Key, Key, bool)> = VecDeque::new();
    let mut calling_line = 0;
    for (entry, unique) in entries.iter_mut().zip(1..) {
        match &mut entry.step {
            Step::Call(key, call) => {
                if std::mem::replace(&mut calling_line, entry.at.line) != entry.at.line {
                    open.clear();
                }
                // The list that Cline sends along with another call has no result of its own.
                if *key != message::UNANSWERED {
                    open.push_back((*key, unique, matches!(call, Call::Ask(_))));
                    *key = unique;
                }
            }
            Step::Reply(key, reply) => {
                let at = open.iter().take(64).position(|call| call.0 == *key).unwrap_or(0);
                let (_, unique, is_question) = open.remove(at).unwrap_or((0, Key::MAX, false));
                *key = unique;
                // What the user types after the agent has finished comes back as a result too.
                if let (Outcome::Answered(answers), false) = (&reply.outcome, is_question) {
                    entry.step =
                        Step::prompt(answers.iter().map(|answer| &*answer.1).collect::<String>());
                }
            }
            _ => {}
        }
    }
}
