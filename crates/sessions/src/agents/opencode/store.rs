//! The tables of OpenCode's database.

use rusqlite::{Connection, OptionalExtension};

use super::{Revert, facts, read};
use crate::database::text;
use crate::format::Records;
use crate::json::Raw;
use crate::session::Draft;
use crate::{Error, Input};

const SESSIONS: &str = "SELECT id, title, directory, revert, parent_id FROM session";
/// The messages at each end that a listing reads.
const ENDS: &str = "SELECT id, data FROM message WHERE id IN (
    SELECT * FROM (SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created, id LIMIT 1)
    UNION SELECT * FROM (
        SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 2)
    ) ORDER BY time_created, id";
const WHOLE: &str = "SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created, id";
/// Subagents can start subagents. Those that started after the first undone message are undone.
const DESCENDANTS: &str = "WITH RECURSIVE family(id) AS (
    SELECT ?1 UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id
    WHERE NOT EXISTS (SELECT 1 FROM message WHERE id = ?2 AND time_created <= session.time_created))
    SELECT id FROM family WHERE id != ?1 ORDER BY id DESC";

pub(super) fn records(input: &Input, id: &str) -> Result<Records, Error> {
    input.query(|database| session(database, id, WHOLE))
}

pub(super) fn sessions(input: &Input) -> Result<Vec<Draft>, Error> {
    let glance = |database: &Connection, id: &str, messages| {
        session(database, id, messages).map(|records| records.glance(input, read))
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
    if messages == WHOLE && parent.is_empty() {
        records.subagents = ids(database, DESCENDANTS, [id, &revert.first])?;
    }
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
