//! The parts of a response: pieces of Markdown, links, edits and tool calls.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::agents::editors;
use crate::json::{Object, Raw};
use crate::step::{Call, Outcome, Reply, Step, key};
use crate::text::{self, Line};
use crate::{Change, Exit, outcome, tools};

pub(super) fn read(parts: Raw<'_>, metadata: &Object<'_>, steps: &mut Vec<Step>) {
    let mut outputs = outputs(metadata);
    let mut prose = String::new();
    for part in parts.objects() {
        match &*part.get("kind").text() {
            "" => prose += &part.get("value").text(),
            "markdownContent" => prose += &markdown(part.get("content")),
            "inlineReference" => prose += &reference(&part),
            "textEditGroup" | "notebookEditGroup" => {
                flush(&mut prose, steps);
                let edit = Call::Edit(vec![(path(part.get("uri")), Change::Modified)]);
                steps.push(Step::Observed(0, Box::new((edit, Reply::ended("", Exit::Code(0))))));
            }
            "toolInvocationSerialized" => {
                flush(&mut prose, steps);
                let (call, reply) = tool(&part, &mut outputs);
                let key = key(&part.get("toolCallId").text());
                steps.push(Step::Call(key, call));
                steps.extend(reply.map(|reply| Step::Reply(key, reply)));
            }
            _ => {}
        };
    }
    flush(&mut prose, steps);
}

/// Ends a stretch of prose. An edit is drawn in a code block, whose fences stay in the text on
/// either side of it.
fn flush(prose: &mut String, steps: &mut Vec<Step>) {
    let prose = std::mem::take(prose);
    let lines = text::unfenced(&prose);
    let is_words =
        |line: &Line<'_>| !line.text.trim().is_empty() && text::fence(line.text).is_none();
    let (Some(first), Some(last)) =
        (lines.iter().position(is_words), lines.iter().rposition(is_words))
    else {
        return;
    };
    let is_whole = lines.iter().all(|line| line.is_code || text::fence(line.text).is_none())
        && !prose.trim_start().starts_with("```\n");
    let words: Vec<&str> = lines[first..=last].iter().map(|line| line.text).collect();
    steps
        .push(Step::said(if is_whole { prose.trim().to_owned() } else { words.join("\n") }, false));
}

/// What the model was told that each command printed. Older versions keep it nowhere else.
fn outputs(metadata: &Object<'_>) -> FxHashMap<String, VecDeque<String>> {
    let results = metadata.get("toolCallResults").object();
    let results: FxHashMap<&str, Raw<'_>> =
        results.0.iter().map(|(id, result)| (&**id, *result)).collect();
    let rounds = metadata.get("toolCallRounds").objects();
    let mut outputs = FxHashMap::<_, VecDeque<_>>::default();
    for call in rounds.iter().flat_map(|round| round.get("toolCalls").objects()) {
        if let ("run_in_terminal", Some(result)) =
            (&*call.get("name").text(), results.get(&*call.get("id").text()))
        {
            let command = Raw::new(&call.get("arguments").text()).at(&["command"]).string();
            let parts = result.at(&["content"]).objects();
            outputs
                .entry(command)
                .or_default()
                .push_back(parts.iter().map(|part| part.get("value").text()).collect());
        }
    }
    outputs
}

fn tool(
    part: &Object<'_>,
    outputs: &mut FxHashMap<String, VecDeque<String>>,
) -> (Call, Option<Reply>) {
    let (data, confirmed) = (part.get("toolSpecificData").object(), part.get("isConfirmed"));
    let name = part.get("toolId").text();
    let name = name.trim_start_matches("copilot_").trim_start_matches("vscode_");
    let mut reply = Some(Reply::ended("", Exit::Unknown));
    let call = match &*data.get("kind").text() {
        "terminal" | "terminal2" => {
            let line = data.get("commandLine").object();
            let original = line.get("original").string() + &data.get("command").text();
            let told = outputs.get_mut(&original).and_then(VecDeque::pop_front);
            let shown = data.get("terminalCommandOutput").at(&["text"]).string();
            let output = Some(shown).filter(|text| !text.is_empty()).or(told);
            reply = match data.get("terminalCommandState").at(&["exitCode"]).number() {
                Some(code) => Some(Reply::ended(output.unwrap_or_default(), Exit::Code(code))),
                None => output.map(|text| outcome::read(&text, false)),
            };
            let edited = Some(line.get("userEdited").string()).filter(|text| !text.is_empty());
            Call::Shell { script: edited.unwrap_or(original), directory: None, by_user: false }
        }
        "todoList" => Call::Todos(tools::todos(data.get("todoList"))),
        _ if ["readFile", "listDirectory", "findFiles", "findTextInFiles", "searchCodebase"]
            .contains(&name) =>
        {
            let files = part.get("invocationMessage").at(&["uris"]).object();
            Call::Read(files.0.first().map(|file| path(file.1)).unwrap_or_default())
        }
        _ => tools::other(name, &data.get("rawInput").object()),
    };
    // The kinds of confirmation are numbered: 0 is denied, and 5 skipped.
    let is_refused =
        confirmed.json() == "false" || matches!(confirmed.at(&["type"]).json(), "0" | "5");
    (call, if is_refused { Some(Reply::new("", Outcome::Refused)) } else { reply })
}

fn markdown(value: Raw<'_>) -> String {
    value.string() + &value.at(&["value"]).text()
}

/// A link to a file or a symbol, as it reads in the chat.
fn reference(part: &Object<'_>) -> String {
    let target = part.get("inlineReference");
    let name = part.get("name").string();
    let name = if name.is_empty() { target.at(&["name"]).string() } else { name };
    let file = path(if target.at(&["uri"]).is_absent() { target } else { target.at(&["uri"]) });
    format!(
        "`{}`",
        if name.is_empty() { file.rsplit('/').next().unwrap_or_default() } else { &name }
    )
}

fn path(uri: Raw<'_>) -> String {
    editors::without_slash_before_drive(&uri.at(&["path"]).text()).to_owned()
}
