//! One of Cline's messages. Calls are `tool_use` blocks or XML in the model's prose, results are
//! `tool_result` blocks or labelled text, and the user's own words are always inside a tag.

use serde_json::{Map, Value, json};

use crate::json::{Object, Raw};
use crate::lines::Sink;
use crate::step::{Call, Key, Outcome, Reply, Step, key};
use crate::text::between;
use crate::{Exit, What, outcome, tools};

/// The key of a call that no result answers.
pub(super) const UNANSWERED: Key = 0;
const TYPED: [&str; 5] = ["task", "user_input", "user_message", "feedback", "answer"];
/// The openings of text in which those tags hold the user's words, and not some file's.
const BEFORE_TYPED: &[&str] = &[
    "<task>",
    "<user_",
    "<feedback>",
    "<answer>",
    "<explicit_instructions",
    "[TASK RESUMPTION]",
    "[The user has switched",
    "New instructions for",
    "New message to respond",
    "The user has provided",
    "The user provided",
    "The user approved",
    "You seem to be having trouble",
];
const THOUGHTS: [&str; 2] = ["thinking", "think"];
const DIRECTORY: [&str; 2] = ["# Current Working Directory (", "# Current Workspace Directory ("];
/// The tools whose result only acknowledges the agent's last words.
const CONCLUSIONS: [&str; 2] = ["[attempt_completion", "[plan_mode_respond"];

pub(super) fn parse(line: &str, sink: &mut Sink<Step>) -> serde_json::Result<()> {
    let message: Object<'_> = serde_json::from_str(line)?;
    let (content, metadata) = (message.get("content"), message.get("metadata").object());
    sink.saw(message.get("ts"));
    if message.get("isSummary").is_true() || metadata.get("kind").text() == "compaction_summary" {
        sink.push(Step::Event(What::Summary(content.prose())));
    } else if metadata.get("displayRole").text() == "error" {
        sink.push(Step::failure("", content.prose()));
    } else if message.get("role").text() == "assistant" {
        prose(&content.text(), sink);
        for block in content.objects() {
            match &*block.get("type").text() {
                "text" => prose(&block.get("text").text(), sink),
                "tool_use" => call(
                    &block.get("id").text(),
                    &block.get("name").text(),
                    block.get("input"),
                    sink,
                ),
                _ => {}
            }
        }
    } else if message.get("role").text() == "user" {
        user(content, sink);
    }
    Ok(())
}

fn call(id: &str, name: &str, arguments: Raw<'_>, sink: &mut Sink<Step>) {
    let given = arguments.object();
    let progress = tools::todos(given.get("task_progress"));
    if !progress.is_empty() {
        sink.push(Step::Call(UNANSWERED, Call::Todos(progress)));
    }
    if name == "run_commands" {
        let commands = given.get("commands");
        for command in
            Some(commands.array()).filter(|all| !all.is_empty()).unwrap_or(vec![commands])
        {
            let command =
                if command.json().starts_with('{') { command.at(&["command"]) } else { command };
            sink.push(Step::Call(key(id), tools::shell(command, None)));
        }
    } else if let Some(step) = tools::step(id, name, arguments) {
        sink.push(step);
    }
}

/// The model's text, with its thoughts dropped and its XML turned into calls.
fn prose(text: &str, sink: &mut Sink<Step>) {
    let say = |words: &str, sink: &mut Sink<Step>| {
        let words = words.split("[Response interrupted by").next().unwrap_or_default().trim();
        if !matches!(words, "" | "Failure: I did not provide a response.") {
            sink.push(Step::said(words, false));
        }
    };
    let mut rest = text;
    while let Some((before, name, body, after)) = next_element(rest) {
        say(before, sink);
        if !THOUGHTS.contains(&name) {
            call("", name, Raw::new(&arguments(body).to_string()), sink);
        }
        rest = after;
    }
    say(rest, sink);
}

/// The text before the next thought or call, its name, its content, and the text after it.
fn next_element(text: &str) -> Option<(&str, &str, &str, &str)> {
    text.match_indices('<').find_map(|(at, _)| {
        let (before, tag) = text.split_at(at);
        let length = tag[1..].find(|c: char| !c.is_ascii_lowercase() && c != '_')?;
        let (name, rest) = (&tag[1..=length], tag[length + 1..].strip_prefix('>')?);
        let stands_alone = before.is_empty() || before.ends_with('\n') || rest.starts_with('\n');
        let is_call =
            name.contains('_') && (tools::is_known(name) || rest.trim_start().starts_with('<'));
        (stands_alone && (is_call || THOUGHTS.contains(&name))).then(|| {
            let (body, after) = rest.split_once(&format!("</{name}>")).unwrap_or((rest, ""));
            (before, name, body, after)
        })
    })
}

/// The arguments that matter here. The first of each counts, since content comes after them.
fn arguments(body: &str) -> Value {
    let names =
        ["path", "command", "cwd", "question", "result", "response", "todos", "task_progress"];
    let argument = |name: &&str| {
        let value = between(body, &format!("<{name}>"), &format!("</{name}>"))?.trim();
        Some((name.to_string(), json!(value.replace("&amp;", "&"))))
    };
    Value::Object(names.iter().filter_map(argument).collect::<Map<_, _>>())
}

fn user(content: Raw<'_>, sink: &mut Sink<Step>) {
    let mut results: Vec<(Key, Reply)> = Vec::new();
    let mut typed = Vec::new();
    let blocks = content.objects();
    // A result's label can be a block of its own, before the one with its text.
    let mut is_labelled = false;
    let texts = blocks.iter().map(|block| (Some(block), block.get("text").text()));
    for (block, text) in texts.chain([(None, content.text())]) {
        let text = text.trim();
        if let Some(block) = block.filter(|block| block.get("type").text() == "tool_result") {
            let id = key(&block.get("tool_use_id").text());
            results.extend(tool_result(block).into_iter().map(|reply| (id, reply)));
        } else if let Some(body) = unlabelled(text) {
            is_labelled = body.is_empty();
            let is_conclusion = CONCLUSIONS.iter().any(|label| text.starts_with(label));
            is_labelled &= !is_conclusion;
            typed.extend(own_words(body).filter(|_| is_conclusion));
            results.extend(
                (!body.is_empty() && !is_conclusion).then(|| (key(""), reply(body, false))),
            );
        } else if std::mem::take(&mut is_labelled) {
            results.push((key(""), reply(text, false)));
        } else if text.starts_with("<environment_details>") {
            let directory = DIRECTORY.iter().find_map(|opening| between(text, opening, ") Files"));
            sink.facts.saw_cwd(directory.unwrap_or_default());
        } else {
            typed.extend(own_words(text));
        }
    }
    // Words beside a refusal are its reason, and beside another result they interrupt the work.
    let is_mid_turn = !results.is_empty();
    if let Some((_, refusal)) =
        results.iter_mut().find(|(_, reply)| matches!(reply.outcome, Outcome::Refused))
    {
        refusal.text.extend(typed.drain(..));
    }
    results.into_iter().for_each(|(id, reply)| sink.push(Step::Reply(id, reply)));
    // Each try to resume a task adds its words to the same message.
    typed.dedup();
    for text in typed {
        sink.push(Step::Event(What::Prompt { text, mid_turn: is_mid_turn }));
    }
}

/// The text after a label such as `[read_file for 'a.rs'] Result:`.
fn unlabelled(text: &str) -> Option<&str> {
    Some(text.strip_prefix('[')?.split_once("] Result:")?.1.trim())
        .filter(|_| !text.starts_with("[TASK"))
}

fn own_words(text: &str) -> Option<String> {
    let opens = BEFORE_TYPED.iter().any(|opening| text.starts_with(opening));
    let words = TYPED.iter().filter(|_| opens).find_map(|tag| {
        let (_, tag_and_rest) = text.split_once(&format!("<{tag}"))?;
        let rest = tag_and_rest
            .strip_prefix('>')
            .or(tag_and_rest.strip_prefix(' ').and_then(|rest| Some(rest.split_once('>')?.1)))?;
        Some(rest.rsplit_once(&format!("</{tag}>"))?.0.trim())
    });
    words.filter(|words| !words.is_empty()).map(str::to_owned)
}

/// One reply, or one for each command of a list.
fn tool_result(block: &Object<'_>) -> Vec<Reply> {
    let (content, is_error) = (block.get("content"), block.get("is_error").is_true());
    let text = content.prose();
    let mut parts = content.objects();
    parts.push(Raw::new(&text).object());
    parts.retain(|part| part.has("success") && part.has("query"));
    let is_command = block.get("name").text() == "run_commands";
    let part = |part: &Object<'_>| {
        let (text, worked) = (part.get("result").prose(), part.get("success").is_true());
        let text = if text.is_empty() { part.get("error").string() } else { text };
        match worked && !text.contains("[Command is still running") {
            true => Reply::ended(text, Exit::Code(0)),
            false => outcome::read(&text, !worked),
        }
    };
    match parts.len() {
        0 => vec![reply(unlabelled(&text).unwrap_or(&text), is_error)],
        count => parts.iter().take(if is_command { count } else { 1 }).map(part).collect(),
    }
}

fn reply(text: &str, is_error: bool) -> Reply {
    let text = text.split("\n<environment_details>").next().unwrap_or_default().trim();
    let status = Raw::new(text).object();
    match (&*status.get("status").text(), own_words(text)) {
        ("denied", _) => Reply::new(status.get("feedback").string(), Outcome::Refused),
        ("error", _) => Reply::ended(status.any(&["error", "message"]).string(), Exit::Failed),
        (_, Some(words)) if !text.starts_with("The user approved") => {
            outcome::answered([(String::new(), words)])
        }
        _ if text.starts_with("Task was interrupted") => Reply::ended("", Exit::Killed),
        _ => outcome::read(text, is_error || text.starts_with("The tool execution failed")),
    }
}
