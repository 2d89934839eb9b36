//! The agents that write JSON Lines.

use serde_json::{Value, json};

use crate::{check, lines};

fn gemini(records: Value) -> String {
    lines(&json!([{"sessionId": "s", "projectHash": "h"}])) + &lines(&records)
}

fn says(id: &str, kind: &str, text: &str) -> Value {
    json!({"id": id, "type": kind, "content": [{"text": text}]})
}

fn calls(id: &str, name: &str, args: Value, status: &str, response: Value) -> Value {
    let result = json!([{"functionResponse": {"response": response}}]);
    json!({"id": id, "type": "gemini", "content": "", "toolCalls": [{"id": id, "name": name, "args": args, "status": status, "result": result}]})
}

#[test]
fn gemini_keeps_prompts_across_a_compaction_and_can_rewind_to_a_copy() {
    let summary = [
        says("s", "user", "Summary"),
        says("k", "gemini", "Got it. Thanks for the additional context!"),
        says("3b", "user", "Two"),
        says("4b", "gemini", "Second."),
    ];
    let before = json!([
        says("1", "user", "One"),
        says("2", "gemini", "First."),
        says("3", "user", "Two"),
        says("4", "gemini", "Second.")
    ]);
    let appended =
        lines(&json!(summary)) + &lines(&json!([{"$patch": {"removeIds": ["1", "2", "3", "4"]}}]));
    for compaction in [appended, lines(&json!([{"$set": {"messages": summary}}]))] {
        let log = gemini(before.clone())
            + &compaction
            + &lines(&json!([says("5", "user", "Three"), says("6", "gemini", "Third.")]));
        check(
            "gemini",
            &log,
            &[
                "user: One",
                "agent: First.",
                "user: Two",
                "agent: Second.",
                "Summary(Summary)",
                "user: Three",
                "agent: Third.",
            ],
        );
        check("gemini", log + "{\"$rewindTo\":\"3b\"}\n", &["user: One", "agent: First."]);
    }
}

#[test]
fn gemini_keeps_a_turn_that_a_failure_undid_until_another_replaces_it() {
    let edit =
        calls("2", "replace", json!({"file_path": "a.py"}), "success", json!({"output": "Done"}));
    let log = gemini(json!([says("1", "user", "One"), edit, {"$rewindTo": "1"}]));
    check("gemini", &log, &["user: One", "Modified a.py", "error"]);
    let shown = lines(&json!([says("e", "error", "[API Error: 429 quota exceeded]")]));
    check("gemini", log.clone() + &shown, &["user: One", "Modified a.py", "usage_limit"]);
    check(
        "gemini",
        log + &lines(&json!([says("3", "user", "Two")])),
        &["RewoundEdit(a.py)", "user: Two"],
    );
}

#[test]
fn gemini_reads_outcomes_from_the_text_of_results() {
    let run = |id, status, response| {
        calls(id, "run_shell_command", json!({"command": "make"}), status, response)
    };
    let questions = json!({"questions": [{"question": "Which?"}]});
    let log = gemini(json!([
        {"id": "1", "type": "user", "content": [{"text": "Fix @a.py"}, {"text": "\n--- Content from referenced files ---"}, {"text": "x = 1"}]},
        run("2", "success", json!({"output": "Output: boom\nExit Code: 2\nProcess Group PGID: 7"})),
        run("3", "success", json!({"output": "Output: (empty)\nSignal: 9"})),
        run("4", "success", json!({"output": "Command moved to background (PID: 7)."})),
        run("5", "cancelled", json!({"error": "[Operation Cancelled] Reason: User denied execution."})),
        run("6", "executing", json!({})),
        calls("7", "ask_user", questions, "success", json!({"output": "{\"answers\":{\"0\":\"Left\"}}"})),
    ]));
    check(
        "gemini",
        log,
        &[
            "user: Fix @a.py",
            "$ make -> Code(2) boom",
            "$ make -> Killed",
            "$ make -> Running",
            "refused make: -",
            "$ make",
            "Which? -> Left",
        ],
    );
}

#[test]
fn qwen_drops_a_rewound_branch_and_what_nobody_typed() {
    let node = |id: &str, parent: &str, kind: &str, subtype: &str, part: Value| json!({"uuid": id, "parentUuid": parent, "type": kind, "subtype": subtype, "message": {"parts": [part]}});
    let write =
        json!({"functionCall": {"id": "c", "name": "write_file", "args": {"file_path": "a.py"}}});
    let side_request = json!({"uiEvent": {"event.name": "qwen-code.api_error", "prompt_id": "side-query", "status_code": 429}});
    let log = lines(&json!([
        node("1", "", "user", "", json!({"text": "One"})),
        node("2", "1", "user", "cron", json!({"text": "Tick"})),
        node("3", "2", "user", "mid_turn_user_message", json!({"text": "Quickly"})),
        node("4", "3", "assistant", "", json!({"text": "First."})),
        node("5", "4", "user", "", json!({"text": "Two"})),
        node("6", "5", "assistant", "", write),
        {"uuid": "7", "parentUuid": "4", "type": "system", "subtype": "rewind"},
        {"uuid": "8", "parentUuid": "7", "type": "system", "subtype": "ui_telemetry", "systemPayload": side_request},
    ]));
    check("qwen", log, &["user: One", "user*: Quickly", "agent: First.", "RewoundEdit(a.py)"]);
}

#[test]
fn copilot_follows_background_commands_subagents_and_answers() {
    let event = |kind: &str, data: Value| json!({"type": kind, "data": data});
    let call = |name: &str, arguments: Value, result: &str| {
        lines(&json!([
            event(
                "tool.execution_start",
                json!({"toolCallId": "c", "toolName": name, "arguments": arguments})
            ),
            event(
                "tool.execution_complete",
                json!({"toolCallId": "c", "success": true, "result": {"content": result}})
            ),
        ]))
    };
    let delegated = |records: String| {
        records
            .replace("{\"data\"", "{\"agentId\":\"a\",\"data\"")
            .replace("{\"type\"", "{\"agentId\":\"a\",\"type\"")
    };
    let log = [
        lines(&json!([
            event("user.message", json!({"content": "One"})),
            event("user.message", json!({"content": "Skill", "source": "skill-pdf"}))
        ])),
        call(
            "bash",
            json!({"command": "make"}),
            "<command started in background with shellId: s1>",
        ),
        call(
            "read_bash",
            json!({"shellId": "s1"}),
            "late\n<shellId: s1 completed with exit code 3>",
        ),
        call("bash", json!({"command": "lint"}), "no trailer"),
        delegated(
            lines(&json!([event("user.message", json!({"content": "Survey"}))]))
                + &call("create", json!({"path": "a.py"}), "Created"),
        ),
        call("ask_user", json!({"question": "Which?"}), "User selected: Left"),
        call(
            "ask_user",
            json!({"question": "Push?"}),
            "User responded: The user is not available to respond.",
        ),
    ];
    check(
        "copilot",
        log.concat(),
        &[
            "user: One",
            "$ make -> Code(3) late",
            "wait",
            "$ lint -> Unknown no trailer",
            "(subagent) Created a.py",
            "Which? -> Left",
        ],
    );
}

#[test]
fn pi_reads_a_list_and_the_newest_branch_of_a_tree() {
    let messages = [
        json!({"role": "user", "content": "One"}),
        json!({"role": "assistant", "stopReason": "toolUse", "content": [{"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "make"}}]}),
        json!({"role": "toolResult", "toolCallId": "c", "content": [{"type": "text", "text": "Command exited with code 2"}]}),
        json!({"role": "user", "content": "Stop"}),
        json!({"role": "hookMessage", "content": "Injected"}),
        json!({"role": "bashExecution", "command": "cat .env", "exitCode": 0, "excludeFromContext": true}),
        json!({"role": "user", "content": "Two"}),
    ];
    let header = lines(&json!([{"type": "session", "id": "s", "cwd": "/shop"}]));
    let list = messages.iter().map(|message| json!({"type": "message", "message": message}));
    let run = "$ make -> Code(2) Command exited with code 2";
    check(
        "pi",
        header.clone() + &lines(&list.clone().collect()),
        &["user: One", run, "user*: Stop", "user: Two"],
    );

    let tree =
        list.zip([None, Some("0"), Some("1"), Some("2"), Some("3"), Some("4"), Some("0")]).zip(0..);
    let tree = tree.map(|((mut record, parent), id): ((Value, _), u8)| {
        (record["id"], record["parentId"]) = (json!(id.to_string()), json!(parent));
        record
    });
    check("pi", header + &lines(&tree.collect()), &["user: One", "user: Two"]);
}

#[test]
fn a_cursor_transcript_has_calls_but_no_outcomes() {
    let message = |role: &str, blocks: Value| json!({"role": role, "message": {"content": blocks}});
    let log = lines(&json!([
        message("user", json!([{"type": "text", "text": "<timestamp>Friday</timestamp>\n<user_query>\nOne\n</user_query>"}])),
        message("assistant", json!([
            {"type": "text", "text": "Testing.\n\n[REDACTED]"},
            {"type": "tool_use", "name": "StrReplace", "input": {"path": "a.py"}},
            {"type": "tool_use", "name": "Shell", "input": {"command": "pytest"}},
        ])),
        message("assistant", json!([{"type": "text", "text": "All pass."}])),
        {"type": "turn_ended", "status": "error", "error": "User aborted request"},
    ]));
    let session = check(
        "cursor",
        log,
        &[
            "user: One",
            "agent~: Testing.",
            "Modified a.py",
            "$ pytest",
            "agent: All pass.",
            "interrupted",
        ],
    );
    assert!(!session.records_outcomes);
}

#[test]
fn a_vs_code_log_is_replayed() {
    let request = |text: &str| json!({"message": {"text": text}, "response": [{"value": "Draft"}]});
    let changes = json!([
        {"kind": 2, "k": ["requests"], "v": [request("One"), request("Undone")]},
        {"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": [{"value": "First."}]},
        {"kind": 2, "k": ["requests"], "i": 1, "v": [request("Two")]},
        {"kind": 1, "k": ["requests", 1, "result"], "v": {"errorDetails": {"message": "Out", "isQuotaExceeded": true}}},
        {"kind": 3, "k": ["requests", 1, "response"]},
        {"kind": 1, "k": ["customTitle"], "v": "Cart"},
    ]);
    let log =
        "{\"kind\":0,\"v\":{\"sessionId\":\"s\",\"requests\":[]}}\n".to_owned() + &lines(&changes);
    let session = check("vscode", log, &["user: One", "agent: First.", "user: Two", "usage_limit"]);
    assert_eq!(session.title.as_deref(), Some("Cart"));
}
