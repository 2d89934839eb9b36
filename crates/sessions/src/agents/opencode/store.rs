//! The tables of OpenCode's database.

use rusqlite::{Connection, OptionalExtension};

use super::{Revert, facts, read_messages};
use crate::database::text;
use crate::format::Records;
use crate::json::Raw;
use crate::session::Draft;
use crate::{Error, Input, Location};

const SESSIONS: &str = "SELECT id, title, directory, revert, parent_id FROM session";
/// The messages at each end that a listing reads.
const ENDS: &str = "SELECT id, data FROM message WHERE id IN (
    SELECT * FROM (SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created, id LIMIT 1)
    UNION SELECT * FROM (
        SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 2)
    ) ORDER BY time_created, id";
const WHOLE: &str = "SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created, id";
/// Subagents can start subagents.
const DESCENDANTS: &str = "WITH RECURSIVE family(id) AS (
    SELECT ?1 UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id)
    SELECT id FROM family WHERE id != ?1 ORDER BY id DESC";

pub(super) fn records(input: &Input, id: &str) -> Result<Records, Error> {
    input.query(|database| session(database, id, WHOLE))
}

pub(super) fn sessions(input: &Input) -> Result<Vec<Draft>, Error> {
    let glance = |database: &Connection, id: &str, messages| {
        let mut records = session(database, id, messages)?;
        let draft = read_messages(&records.take_input(input)).map(|mut draft| {
            draft.facts.extend(records.facts);
            draft
        });
        Ok::<_, rusqlite::Error>(draft)
    };
    let drafts = input.query(|database| {
        let mut drafts = Vec::new();
        for id in ids(database, "SELECT id FROM session WHERE parent_id IS NULL", [])? {
            let draft = glance(database, &id, ENDS)?;
            let is_opened = |draft: &Draft| draft.entries.iter().any(|e| e.step.opens_session());
            let is_enough = draft.as_ref().is_ok_and(is_opened);
            drafts.push(if is_enough { draft } else { glance(database, &id, WHOLE)? });
        }
        Ok(drafts)
    });
    drafts?.into_iter().collect()
}

pub(super) fn add_subagents(input: &Input, draft: &mut Draft) -> Result<(), Error> {
    let Some(Location { path, key: Some(id) }) = &input.location else { return Ok(()) };
    let children = input.query(|database| {
        let children = ids(database, DESCENDANTS, [id])?.into_iter();
        children.map(|child| session(database, &child, WHOLE)).collect::<Result<Vec<_>, _>>()
    })?;
    // What a subagent did after the first undone message was undone with it.
    let undone_at = input.query(|database| {
        let query = "SELECT time_created FROM message WHERE id =
            (SELECT json_extract(revert, '$.messageID') FROM session WHERE id = ?1 AND json_valid(revert))";
        database.query_row(query, [id], |row| row.get::<_, i64>(0)).optional()
    })?;
    let mut helpers = Vec::new();
    for mut child in children {
        let mut helper = read_messages(&child.take_input(input))?;
        helper.entries.retain_mut(|e| undone_at.is_none_or(|at| e.time < at) || e.step.rewind());
        helper.facts.id.clone_from(&child.facts.id);
        helpers.push((Location { path: path.clone(), key: child.facts.id }, helper));
    }
    draft.fold_in(helpers);
    Ok(())
}

fn ids(
    database: &Connection,
    query: &str,
    parameters: impl rusqlite::Params,
) -> rusqlite::Result<Vec<String>> {
    database.prepare(query)?.query_map(parameters, |row| Ok(text(row, 0)))?.collect()
}

fn session(database: &Connection, id: &str, messages: &str) -> rusqlite::Result<Records> {
    let mut header = database.prepare_cached(&format!("{SESSIONS} WHERE id = ?1"))?;
    let header = header.query_row([id], |row| Ok([1, 2, 3, 4].map(|column| text(row, column))));
    let [title, directory, revert, parent] = header.optional()?.unwrap_or_default();
    let mut records = Records::new(facts(id, &title, &directory));
    records.facts.is_helper = !parent.is_empty();

    let mut revert = Revert::new(Raw::new(&revert));
    let mut parts =
        database.prepare_cached("SELECT data FROM part WHERE message_id = ?1 ORDER BY id")?;
    let mut messages = database.prepare_cached(messages)?;
    let mut rows = messages.query([id])?;
    while let Some(row) = rows.next()? {
        let id = text(row, 0);
        let parts =
            parts.query_map([&id], |part| Ok(text(part, 0)))?.collect::<Result<Vec<_>, _>>()?;
        records.push(&revert.record(&id, &text(row, 1), &format!("[{}]", parts.join(","))));
    }
    Ok(records)
}
