//! The data exports of ChatGPT and claude.ai: `conversations.json`, an array of conversations.
//!
//! Their tools run in the vendor's sandbox and not in the user's repository, so only words count.

use rustc_hash::FxHashMap;

use super::{Reader, messages};
use crate::format::{Body, Claims, Format, Records};
use crate::json::{Object, Raw};
use crate::lines::{Parse, Sink};
use crate::session::{Draft, Facts};
use crate::step::Step;
use crate::{Error, Input, injected, parallel};

/// What claude.ai writes into a message's `text` in place of a tool call.
const PLACEHOLDER: &str = "```\nThis block is not supported on your current device yet.\n```";

pub(super) static CHATGPT: Reader = Reader {
    id: "chatgpt",
    name: "ChatGPT",
    claims: |_| false,
    read: |input| messages::read(input, parse_chatgpt),
    store: None,
};

pub(super) static CLAUDE_AI: Reader = Reader {
    id: "claude-ai",
    name: "claude.ai",
    claims: |_| false,
    read: |input| messages::read(input, parse_claude),
    store: None,
};

pub(super) const CHATGPT_FORMATS: &[Format] = &[Format {
    claims: Claims::Document(|first| {
        first.has("mapping") && (first.has("current_node") || first.has("title"))
    }),
    body: Body::Records(chosen),
    sessions: Some(|input| sessions(input, parse_chatgpt)),
}];

pub(super) const CLAUDE_AI_FORMATS: &[Format] = &[Format {
    claims: Claims::Document(|first| first.has("chat_messages")),
    body: Body::Records(chosen),
    sessions: Some(|input| sessions(input, parse_claude)),
}];

/// Each conversation with its id, which is its place if it has none.
fn conversations(input: &Input) -> Result<Vec<(String, Object<'_>)>, Error> {
    // A large export comes in several parts, and a browser extension saves one conversation alone.
    let elements = |value: Raw<'_>| -> bool { value.json().starts_with('[') };
    let spread = |value| if elements(value) { value.array() } else { vec![value] };
    let all: Vec<Raw<'_>> = spread(input.document()?).into_iter().flat_map(spread).collect();
    let named =
        parallel::map(&all, |(), raw| raw.object()).into_iter().zip(1..).map(|(one, place)| {
            let id = one.any(&["conversation_id", "id", "uuid"]).id();
            (if id.is_empty() { usize::to_string(&place) } else { id }, one)
        });
    Ok(named.collect())
}

fn chosen(input: &Input, id: &str) -> Result<Records, Error> {
    let conversation = conversations(input)?.into_iter().find(|(own, _)| own == id);
    Ok(records(id, &conversation.unwrap_or_default().1))
}

fn sessions(input: &Input, parse: Parse<Step>) -> Result<Vec<Draft>, Error> {
    let glance = |(): &mut (), (id, conversation): &(String, Object<'_>)| {
        records(id, conversation).glance(input, |lines| messages::read(lines, parse))
    };
    parallel::map(&conversations(input)?, glance).into_iter().collect()
}

/// The messages on the branch that the user last saw. An edit or a retry starts another.
fn records(id: &str, conversation: &Object<'_>) -> Records {
    let times = ["create_time", "created_at", "update_time", "updated_at"];
    let facts = Facts::of(id, &conversation.any(&["title", "name"]).text(), "");
    let mut records = Records::new(facts.during(times.map(|key| conversation.get(key))));

    let mut nodes: Vec<(String, Raw<'_>, Raw<'_>)> = Vec::new();
    for (id, node) in conversation.get("mapping").object().0 {
        let node = node.object();
        nodes.push((id.to_string(), node.get("parent"), node.get("message")));
    }
    for message in conversation.get("chat_messages").array() {
        let node = message.object();
        nodes.push((node.get("uuid").string(), node.get("parent_message_uuid"), message));
    }
    let mut places: FxHashMap<&str, usize> = nodes.iter().map(|node| &*node.0).zip(0..).collect();
    let leaf = conversation.any(&["current_node", "current_leaf_message_uuid"]).text();
    let mut next = places.remove(&*leaf).or(nodes.len().checked_sub(1));
    let mut branch = Vec::new();
    // Each node is taken out as it is passed, so a cycle ends the walk.
    while let Some(at) = next {
        branch.push(at);
        places.remove(&*nodes[at].0);
        next = places.remove(&*nodes[at].1.text());
    }
    branch.reverse();
    if nodes.iter().all(|node| node.1.is_absent()) {
        branch = (0..nodes.len()).collect();
    }
    let live = branch.into_iter().map(|at| nodes[at].2).filter(|message| !message.is_absent());
    live.for_each(|message| records.push(message.json()));
    records
}

fn parse_chatgpt(line: &str, sink: &mut Sink<Step>) -> serde_json::Result<()> {
    let message: Object<'_> = serde_json::from_str(line)?;
    let content = message.get("content").object();
    let is_shown = matches!(&*content.get("content_type").text(), "text" | "multimodal_text")
        && matches!(&*message.get("recipient").text(), "" | "all")
        && !message.get("metadata").at(&["is_visually_hidden_from_conversation"]).is_true();
    if is_shown {
        let parts = content.get("parts").array().into_iter();
        let texts = parts.map(|part| part.string() + &part.at(&["text"]).text());
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
        words(&message.get("author").at(&["role"]).text(), &without_citations(text), sink);
    }
    Ok(())
}

/// A citation is a reference between two private-use characters.
fn without_citations(text: String) -> String {
    // In UTF-8 they all start with this byte, which little else does.
    if memchr::memchr(0xee, text.as_bytes()).is_none() {
        return text;
    }
    let pieces = text.split('\u{e200}');
    let text = pieces.map(|piece| piece.split_once('\u{e201}').map_or(piece, |split| split.1));
    text.collect::<String>().replace(|c| ('\u{e200}'..='\u{e206}').contains(&c), "")
}

fn parse_claude(line: &str, sink: &mut Sink<Step>) -> serde_json::Result<()> {
    let message: Object<'_> = serde_json::from_str(line)?;
    let blocks = message.get("content").objects();
    let texts = blocks.iter().filter(|block| block.get("type").text() == "text");
    let text = texts.map(|block| block.get("text").text()).collect::<Vec<_>>().join("\n\n");
    let text = if text.trim().is_empty() { message.get("text").string() } else { text };
    words(&message.get("sender").text(), &text.replace(PLACEHOLDER, ""), sink);
    Ok(())
}

fn words(role: &str, text: &str, sink: &mut Sink<Step>) {
    match (role, injected::own_words(text)) {
        ("user" | "human", Some(words)) => sink.push(Step::prompt(words)),
        ("assistant", _) if !text.trim().is_empty() => sink.push(Step::said(text.trim(), false)),
        _ => {}
    }
}
