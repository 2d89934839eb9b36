//! A plain list of messages in the style of the OpenAI, Anthropic or Gemini API.

use super::{Reader, genai};
use crate::format::{Body, Claims, Format, Records};
use crate::json::{Object, Raw};
use crate::lines::{self, Parse, Scan, Sink};
use crate::session::{Draft, Facts};
use crate::step::{Step, key};
use crate::{Error, Input, document, injected, outcome, tools};

/// The members under which a request or a log keeps its messages.
const LISTS: &[&str] = &["messages", "input", "contents", "history"];

pub(super) static READER: Reader = Reader {
    id: "messages",
    name: "API messages",
    claims: |record| is_message(record) || is_message(&record.get("message").object()),
    read: |input| read(input, parse),
    store: None,
};

pub(super) const FORMATS: &[Format] = &[Format {
    claims: Claims::Document(|root| {
        is_message(root) || is_message(&document::sample(root.any(LISTS)))
    }),
    body: Body::Records(|input, _| {
        let document = input.document()?;
        let root = document.object();
        let facts = Facts::of("", &root.get("title").text(), "");
        Ok(Records::of(facts, if root.0.is_empty() { document } else { root.any(LISTS) }))
    }),
    sessions: None,
}];

fn is_message(record: &Object<'_>) -> bool {
    let roles = ["system", "developer", "user", "human", "assistant", "model", "tool"];
    roles.contains(&&*record.get("role").text().to_lowercase())
        && (record.has("content") || record.has("parts"))
}

/// Reads a source that does not say which of the agent's messages end a turn.
pub(super) fn read(input: &Input, parse: Parse<Step>) -> Result<Draft, Error> {
    let Scan { entries, draft, .. } = lines::scan(input, parse)?;
    Ok(Draft { entries, ..draft }.inferred())
}

fn parse(line: &str, sink: &mut Sink<Step>) -> serde_json::Result<()> {
    let record: Object<'_> = serde_json::from_str(line)?;
    sink.saw(record.any(&["timestamp", "created_at", "ts"]));
    // Many tools log each message inside an envelope of their own.
    let record = if record.has("message") && !record.has("role") {
        record.get("message").object()
    } else {
        record
    };
    match &*record.get("role").text().to_lowercase() {
        "tool" | "function" => result(&record, record.get("content"), sink),
        "" => tool_block(&record, sink),
        role => content(role, record.any(&["content", "parts"]), sink),
    }
    for call in record.get("tool_calls").objects() {
        tool_call(call.get("id"), &call.get("function").object(), sink);
    }
    tool_call(Raw::default(), &record.get("function_call").object(), sink);
    Ok(())
}

/// Adds the words, calls and results in one message's content.
pub(super) fn content(role: &str, content: Raw<'_>, sink: &mut Sink<Step>) {
    let blocks = content.objects();
    let is_words = |block: &Object<'_>| {
        let kind = block.get("type").text();
        matches!(&*kind, "" | "text" | "input_text" | "output_text")
            && !block.get("thought").is_true()
    };
    let words = blocks.iter().filter(|block| is_words(block)).map(|block| block.get("text").text());
    let words: Vec<_> = words.chain([content.text()]).collect();
    let tools = |sink: &mut Sink<Step>| blocks.iter().for_each(|block| tool_block(block, sink));
    match role {
        "user" | "human" => {
            tools(sink);
            injected::own_message(&words)
                .into_iter()
                .for_each(|text| sink.push(Step::prompt(text)));
        }
        "assistant" | "model" | "ai" => {
            // Cursor leaves a marker where it took the model's reasoning out.
            let words = words.iter().map(|text| text.trim().trim_end_matches("[REDACTED]").trim());
            let words: Vec<&str> = words.filter(|text| !text.is_empty()).collect();
            if !words.is_empty() && !sink.skims() {
                sink.push(Step::said(words.join("\n\n"), false));
            }
            tools(sink);
        }
        _ => {}
    }
}

fn tool_block(block: &Object<'_>, sink: &mut Sink<Step>) {
    match &*block.get("type").text() {
        "tool_use" | "function_call" | "custom_tool_call" | "tool-call" => {
            tool_call(block.any(&["call_id", "toolCallId", "id"]), block, sink);
        }
        "tool_result" | "function_call_output" | "custom_tool_call_output" => {
            result(block, block.any(&["content", "output"]), sink);
        }
        _ => {
            let call = block.get("functionCall").object();
            tool_call(call.get("id"), &call, sink);
            let response = block.get("functionResponse").object();
            if response.has("name") && !sink.is_skimming() {
                let (name, body) = (response.get("name").text(), response.get("response").object());
                let reply = genai::reply(&name, &body, Raw::default(), "");
                sink.push(Step::Reply(key(&response.get("id").text()), reply));
            }
        }
    }
}

fn tool_call(id: Raw<'_>, call: &Object<'_>, sink: &mut Sink<Step>) {
    let name = call.any(&["name", "toolName"]).text();
    let arguments = call.any(&["input", "arguments", "args"]);
    let encoded = arguments.text();
    let arguments = if encoded.starts_with('{') { Raw::new(&encoded) } else { arguments };
    if !name.is_empty() {
        tools::push_call(sink, &id.text(), &name, arguments);
    }
}

fn result(record: &Object<'_>, content: Raw<'_>, sink: &mut Sink<Step>) {
    let is_error = record.get("is_error").is_true();
    if is_error || !sink.is_skimming() {
        let id = record.any(&["tool_use_id", "tool_call_id", "call_id"]).text();
        let text =
            if content.json().starts_with('{') { content.json().into() } else { content.prose() };
        sink.push(Step::Reply(key(&id), outcome::read(&text, is_error)));
    }
}
