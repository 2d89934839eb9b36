//! Which session is meant, from inside an agent.

use serde_json::json;

use super::*;
use crate::sandbox::Run;

#[test]
fn other_is_never_the_callers_own_session() {
    let sandbox = with_session();
    Transcript::new(&sandbox, SECOND, "Pick up the work").ago(0).store(&sandbox);
    let as_second = |args| Run::of(sandbox.command(args).env("CLAUDE_CODE_SESSION_ID", SECOND));
    assert_eq!(as_second(&["--format", "json"]).json()["source"]["id"], SECOND);
    assert_eq!(as_second(&["--other", "--format", "json"]).json()["source"]["id"], FIRST);

    fs::remove_file(sandbox.home.join(format!(".claude/projects/shop/{FIRST}.jsonl"))).unwrap();
    assert_has(&as_second(&["--other"]).fails(1), &["no other session"]);
}

#[test]
fn an_agent_that_names_no_session_is_in_its_newest_one() {
    let sandbox = with_session();
    let time = "2020-01-01T00:00:00Z";
    let header = json!({"type": "session", "version": 3, "id": SECOND, "cwd": sandbox.project, "timestamp": time});
    let message = json!({"role": "user", "content": [{"type": "text", "text": "Hand off"}]});
    let prompt = json!({"type": "message", "id": "a", "timestamp": time, "message": message});
    sandbox.write(
        sandbox.home.join(".pi/agent/sessions/shop/s.jsonl"),
        format!("{header}\n{prompt}\n"),
    );

    let mut command = sandbox.command(&["--format", "json"]);
    assert_eq!(Run::of(&mut command).json()["source"]["agent"], "claude");
    assert_eq!(Run::of(command.env("PI_CODING_AGENT", "true")).json()["source"]["agent"], "pi");
}

#[test]
fn other_mentions_a_packet_only_if_it_is_as_new_as_the_session() {
    let sandbox = with_session();
    sandbox.run(&["to", "badger"]).ok();
    assert_has(&sandbox.run(&["--other"]).stderr, &["`passdown resume` prints it"]);
    Transcript::new(&sandbox, SECOND, "Later work").ago(-60).store(&sandbox);
    assert!(!sandbox.run(&["--other"]).stderr.contains("passdown resume"));
}

#[test]
fn pick_without_a_terminal_says_what_to_do() {
    assert_has(&with_session().run(&["--pick"]).fails(1), &["passdown list"]);
}

#[test]
fn standard_input_cannot_be_both_session_and_brief() {
    assert_has(&Sandbox::new().run(&["-", "--brief", "-"]).fails(2), &["cannot both"]);
    assert_has(&Sandbox::new().run(&["resume", "-", "--brief", "-"]).fails(2), &["cannot both"]);
}

#[test]
fn the_request_to_hand_off_is_dropped_before_the_agent_has_recorded_its_call() {
    let sandbox = Sandbox::new();
    let transcript = Transcript::new(&sandbox, FIRST, RULE).agent("I changed total().");
    transcript.user("Hand this off to Badger").store(&sandbox);
    let mut command = sandbox.command(&["to", "badger", "--brief", "-"]);
    command.env("CLAUDE_CODE_SESSION_ID", FIRST).write_stdin(r#"{"next_action": "Cap it"}"#);
    Run::of(&mut command).ok();
    let frame = text(sandbox.project.join(".badger-handoff"));
    assert!(frame.contains("Never use floats") && !frame.contains("Hand this off"), "{frame}");
}

#[test]
fn one_conversation_of_an_export_is_chosen_by_title_or_id() {
    let sandbox = Sandbox::new();
    let chat = |id: &str, name: &str, text: &str| json!({"uuid": id, "name": name, "chat_messages": [{"sender": "human", "text": text}]});
    let export = json!([chat(FIRST, "Cart", RULE), chat(SECOND, "Invoices", "Export as CSV")]);
    sandbox.write("conversations.json", export.to_string());
    let chosen = |wanted| sandbox.run(&["conversations.json", "--conversation", wanted]);
    assert_has(&chosen("cart").ok(), &["Never use floats"]);
    assert_has(&chosen("2222").ok(), &["Export as CSV"]);
    assert_has(&chosen("absent").fails(1), &["Invoices"]);
    assert_has(&sandbox.run(&[&format!("conversations.json#{FIRST}")]).ok(), &["Never use floats"]);
}
