//! Copilot Chat in VS Code: `workspaceStorage/HASH/chatSessions/ID.json` or `.jsonl`, and the JSON
//! of "Chat: Export Chat". One record is a request together with its response.

mod log;

use std::collections::VecDeque;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Reader, Store, editors, messages};
use crate::format::{Body, Claims, Format, Records};
use crate::json::{Object, Raw};
use crate::lines::Sink;
use crate::session::Facts;
use crate::step::{Call, Outcome, Reply, Step};
use crate::{Change, Exit, Input, Stop, What, injected, outcome, tools};

pub(super) static READER: Reader = Reader {
    id: "vscode",
    name: "VS Code Copilot Chat",
    claims: |_| false,
    read: |input| messages::read(input, parse),
    store: Some(Store {
        roots: |environment| editors::folders(environment, editors::VS_CODE, "workspaceStorage"),
        find: |root, found| {
            for workspace in found.folders(root) {
                let is_chat = |name: &str| name.ends_with(".json") || name.ends_with(".jsonl");
                found.add_files(&workspace.join("chatSessions"), 1, is_chat);
            }
        },
        session_variable: None,
    }),
};

pub(super) const FORMATS: &[Format] = &[
    Format {
        claims: Claims::Document(|root| {
            let signs = ["responderUsername", "requesterUsername", "initialLocation"];
            root.has("requests") && signs.iter().any(|sign| root.has(sign))
        }),
        body: Body::Records(|input, _| Ok(unpack(input, &input.document()?.object()))),
        sessions: None,
    },
    Format {
        claims: Claims::Opening("{\"kind\":0,\"v\":{"),
        body: Body::Records(|input, _| Ok(unpack(input, &Raw::new(&log::replay(input)?).object()))),
        sessions: None,
    },
];

fn unpack(input: &Input, chat: &Object<'_>) -> Records {
    let folder =
        input.path().and_then(Path::parent).filter(|folder| folder.ends_with("chatSessions"));
    let cwd = folder.and_then(Path::parent).and_then(editors::workspace).unwrap_or_default();
    let title = chat.any(&["customTitle", "computedTitle"]).text();
    let facts = Facts::of(&chat.get("sessionId").text(), &title, &cwd);
    Records::of(facts.during([chat.get("lastMessageDate")]), chat.get("requests"))
}

fn parse(line: &str, sink: &mut Sink<Step>) -> serde_json::Result<()> {
    let request: Object<'_> = serde_json::from_str(line)?;
    sink.saw(request.get("timestamp"));
    let result = request.get("result").object();
    let message = request.get("message");
    let typed = message.string() + &message.at(&["text"]).text();
    // Pressing a button, such as "Continue", is sent as a request too.
    let typed = injected::own_words(&typed).filter(|_| request.get("confirmation").is_absent());
    let mut steps: Vec<Step> = typed.map(Step::prompt).into_iter().collect();
    let metadata = result.get("metadata").object();
    let summary = metadata.get("summary").at(&["text"]).string();
    steps.extend((!summary.is_empty()).then_some(Step::Event(What::Summary(summary))));
    response(request.get("response"), &metadata, &mut steps);

    let error = result.get("errorDetails").object();
    let (message, state) = (error.get("message").text(), request.get("modelState").at(&["value"]));
    if request.get("isCanceled").is_true() || state.json() == "2" || message == "Canceled" {
        steps.push(Step::stop(Stop::Interrupted));
    } else if !message.is_empty() {
        let is_limit =
            error.get("isQuotaExceeded").is_true() || error.get("isRateLimited").is_true();
        steps.push(Step::failure(if is_limit { "429" } else { "" }, message));
    }
    // A request that was undone stays until the next one is sent.
    if request.get("isHidden").is_true() || !request.get("shouldBeRemovedOnSend").is_absent() {
        steps.retain_mut(Step::rewind);
    }
    steps.into_iter().for_each(|step| sink.push(step));
    sink.saw(request.get("modelState").at(&["completedAt"]));
    Ok(())
}

fn response(parts: Raw<'_>, metadata: &Object<'_>, steps: &mut Vec<Step>) {
    let mut outputs = outputs(metadata);
    let mut prose = String::new();
    let flush = |prose: &mut String, steps: &mut Vec<Step>| {
        // An edit is drawn in a code block, whose fences are left in the text around it.
        let words = std::mem::take(prose);
        let lines: Vec<&str> = words.lines().collect();
        let is_words = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("```");
        let is_cut = |line: &&&str| !is_words(line);
        let fences = lines.iter().filter(|line| line.trim().starts_with("```")).count();
        let start = lines.iter().take_while(is_cut).count();
        let end = lines.len() - lines.iter().rev().take_while(is_cut).count();
        if start < end {
            let is_whole = fences % 2 == 0 && !words.trim_start().starts_with("```\n");
            let words = if is_whole { words.clone() } else { lines[start..end].join("\n") };
            steps.push(Step::said(words.trim(), false));
        }
    };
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
                let key = crate::step::key(&part.get("toolCallId").text());
                steps.push(Step::Call(key, call));
                steps.extend(reply.map(|reply| Step::Reply(key, reply)));
            }
            _ => {}
        };
    }
    flush(&mut prose, steps);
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
