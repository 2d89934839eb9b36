//! `passdown hook`.

use super::*;
use crate::sandbox::Run;

/// The text that the hook injects for an event in the project.
#[track_caller]
fn injected(sandbox: &Sandbox, mut event: Value) -> Option<String> {
    event["cwd"] = sandbox.project.to_str().into();
    let mut command = sandbox.command(&["hook"]);
    let reply = Run::of(command.current_dir(&sandbox.home).write_stdin(event.to_string())).ok();
    let reply: Value = serde_json::from_str(Some(&reply).filter(|it| !it.is_empty())?).unwrap();
    let reply = reply.get("hookSpecificOutput").unwrap_or(&reply);
    assert_eq!(reply.get("hookEventName"), event.get("hook_event_name"));
    Some(reply["additionalContext"].as_str().unwrap().to_owned())
}

fn start(source: &str, id: &str) -> Value {
    json!({"hook_event_name": "SessionStart", "source": source, "session_id": id})
}

#[test]
fn a_compaction_is_followed_by_the_rules_under_the_cap_in_any_script() {
    for filler in ["Keep the label for item", "項目のラベルは変更しないでください", "🙂🙂🙂🙂🙂🙂"]
    {
        let sandbox = Sandbox::new();
        let mut transcript = Transcript::new(&sandbox, FIRST, &format!("{RULE} Use {SECRET}."));
        for turn in 0..200 {
            transcript = transcript.agent("Done.").user(&format!("{filler} {turn} ").repeat(6));
        }
        let mut event = start("compact", "");
        event["transcript_path"] = transcript.store(&sandbox).to_str().into();
        let text = injected(&sandbox, event).unwrap();
        assert!((5_000..10_000).contains(&text.len()), "{}", text.len());
        assert_has(&text, "Never use floats");
        for absent in [SECRET, "## Resume", "Stopped in the middle"] {
            assert!(!text.contains(absent), "{text}");
        }
    }
}

#[test]
fn a_start_mentions_only_a_recent_unfinished_session_of_this_project() {
    let sandbox = Sandbox::new();
    let session = || Transcript::new(&sandbox, FIRST, RULE);
    let after = |transcript: Transcript, event: Value| {
        transcript.store(&sandbox);
        injected(&sandbox, event)
    };
    let line = after(session().limit(), start("startup", SECOND)).unwrap();
    assert_has(&line, "hit a usage limit mid-request, 10 min ago");
    assert!(line.contains("`passdown 11111111`") && !line.contains('\n'), "{line}");
    assert!(after(session().limit(), json!({"sessionId": SECOND, "source": "new"})).is_some());
    assert!(after(session(), start("startup", SECOND)).is_some());

    assert_eq!(after(session().limit(), start("startup", FIRST)), None);
    assert_eq!(after(session().limit(), start("resume", SECOND)), None);
    for quiet in [
        session().agent("Done."),
        session().ago(0),
        session().limit().ago(7 * 60),
        session().limit().in_directory(&sandbox.home),
    ] {
        assert_eq!(after(quiet, start("startup", SECOND)), None);
    }
}

#[test]
fn a_file_in_the_repository_is_never_injected() {
    let sandbox = with_session();
    sandbox.run(&["to", "badger", "--note", "PLANTED"]).ok();
    assert_eq!(injected(&sandbox, start("startup", SECOND)), None);
    assert_eq!(injected(&sandbox, start("compact", ".badger-handoff")), None);
    assert!(!injected(&sandbox, start("compact", FIRST)).unwrap().contains("PLANTED"));
}

#[test]
fn a_usage_limit_saves_a_packet_and_another_error_does_not() {
    let sandbox = Sandbox::new();
    Transcript::new(&sandbox, FIRST, RULE).store(&sandbox);
    for (error, packets) in [("server_error", 0), ("rate_limit", 1)] {
        let event = json!({"hook_event_name": "StopFailure", "session_id": FIRST, "error": error});
        assert_eq!(injected(&sandbox, event), None);
        assert_eq!(saved(&sandbox.project, "json").len(), packets);
    }
    let packet: Value = serde_json::from_str(&text(&saved(&sandbox.project, "json")[0])).unwrap();
    assert_eq!(packet["source"]["stopped"], "usage_limit");
}

#[test]
fn nothing_makes_the_hook_fail() {
    let sandbox = Sandbox::new();
    let deep = "[".repeat(100_000);
    let missing = start("compact", FIRST).to_string();
    for input in ["", "{", "null", "[]", r#"{"cwd": 1}"#, "\0\u{1b}", &deep, &missing] {
        let mut command = sandbox.command(&["hook", "--from-a-later-version", "x"]);
        let run = Run::of(command.write_stdin(input));
        assert_has(&run.stderr, "did nothing");
        assert_eq!(run.ok(), "");
    }
}
