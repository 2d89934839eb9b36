//! `passdown new`, and `--brief`.

use serde_json::{Value, json};

use super::{SECRET, assert_has, session};
use crate::sandbox::{Run, Sandbox};

fn brief() -> Value {
    json!({
        "objective": "Ship café 😀", "completed": "Half", "decisions": "Keep it small",
        "files": "a.rs\nb.rs", "blocker": "", "next_action": "Test it", "transcript": "",
    })
}

fn with(key: &str, value: Value) -> String {
    let mut brief = brief();
    brief[key] = value;
    brief.to_string()
}

fn new(input: impl AsRef<[u8]>, format: &str) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["new", "--brief", "-", "--format", format]);
    Run::of(command.write_stdin(input.as_ref()))
}

#[test]
fn the_example_has_the_documented_figures_and_is_never_cut() {
    let sandbox = Sandbox::new();
    let roomy = sandbox.run(&["new", "--example", "--format", "json"]).json();
    let figures = json!({"characters": 514, "tokens": 129, "capacity": 2000, "remaining": 1871});
    assert_eq!((&roomy["estimate"], &roomy["warnings"]), (&figures, &json!([])));
    assert_eq!(roomy["resume"].as_array().unwrap().len(), 5);

    let tight = sandbox.run(&["new", "--example", "--format", "json", "--capacity", "100"]);
    assert_has(&tight.stderr, &["warning: over capacity"]);
    let tight = tight.json();
    assert_eq!((&tight["estimate"]["remaining"], &tight["brief"]), (&json!(-29), &roomy["brief"]));
    let markdown = sandbox.run(&["new", "--example"]).ok();
    assert_has(&markdown, &["Unresolved:\n> One escaped-quote test still fails"]);
}

#[test]
fn a_brief_is_read_however_it_was_saved() {
    let plain = brief().to_string();
    let respelt = r#"{"Objective": "Ship café \ud83d\ude00", "COMPLETED": "Half", "key_decisions":
        ["Keep it small"], "files": ["a.rs", "b.rs"], "blockers": null, "Next action": "Test it"}"#;
    let markdown = "## Goal\nShip café 😀\n\n## Completed\n\nHalf\n## **Decisions:**\nKeep it small\n\
        ## Files\na.rs\nb.rs\n## nextAction\nTest it\n";
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let forms: [Vec<u8>; 14] = [
        format!("\u{feff}{plain}\r\n").into(),
        utf16(&format!("\u{feff}{plain}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{plain}"), u16::to_be_bytes),
        utf16(&plain, u16::to_le_bytes),
        respelt.into(),
        format!("```json\n{plain}\n```\n").into(),
        json!({"brief": brief(), "capacity": "2000"}).to_string().into(),
        json!({"format": "passdown/1", "brief": brief()}).to_string().into(),
        markdown.into(),
        markdown.replace("\n\n", "\n \n").replace('\n', "\r").into(),
        markdown.replace('\n', "\r\n").into(),
        new(&plain, "json").ok().into(),
        new(&plain, "md").ok().replace('\n', "\r\n").into(),
        new(&plain, "badger").ok().into(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(new(form, "json").json()["brief"], brief(), "form {index}");
    }
}

#[test]
fn a_field_is_kept_exactly_through_every_format_but_for_its_secrets() {
    let text = "  indented\r\n\n## Resume\n- item [3]\n> quote\n<script>\x1b[2J &#10; \\#\t\n";
    let input = with("next_action", json!(text));
    for format in ["json", "md", "badger"] {
        let again = new(new(&input, format).ok(), "json").json();
        assert_eq!(again["brief"]["next_action"], text, "{format}");
    }
    let leaky = with("objective", json!(format!("{} postgres://a:{SECRET}@db", "x".repeat(60))));
    assert!(!new(leaky, "json").ok().contains(&SECRET[..4]));
}

#[test]
fn a_bad_brief_is_refused_with_its_cause() {
    let cases: [(Vec<u8>, &str); 14] = [
        (
            r#"{"objective": " ", "files": "a"}"#.into(),
            "objective, completed, decisions, next_action must",
        ),
        (with("risks", json!("x")).into(), "unknown key `risks`"),
        (with("nextAction", json!("x")).into(), "given twice"),
        (r#"{"files": "a", "files": "b"}"#.into(), "given twice"),
        (with("files", json!([{"path": "a"}])).into(), "`files` must be a string or a list"),
        (with("capacity", json!(0)).into(), "positive integer"),
        (with("capacity", json!(1.5)).into(), "positive integer"),
        (with("mode", json!("audit")).into(), "handoff, design or review"),
        ("{\n\"objective\": }".into(), "line 2"),
        (b"{\n\"objective\": \"caf\xe9\"}".into(), "line 2 is not valid UTF-8"),
        ("## Objective\nx\n## Risks\ny".into(), "line 3: unknown heading `Risks`"),
        ("stray\n## Objective\nx".into(), "line 1: `stray` is under no heading"),
        ("[".repeat(200).into(), "limit of 128"),
        (vec![b' '; (16 << 20) + 1], "limit of 16 MiB"),
    ];
    for (input, cause) in cases {
        assert_has(&new(input, "md").fails(1), &[cause]);
    }
    for capacity in ["0", "-5", "1.5", "many"] {
        let run = Sandbox::new().run(&["new", "--example", "--capacity", capacity]);
        assert_has(&run.fails(2), &["positive integer"]);
    }
}

#[test]
fn a_frame_that_is_too_large_is_refused_and_not_cut() {
    let input = with("transcript", json!("語".repeat(22_000)));
    let size = new(&input, "md").ok().len() + "BADGER-HANDOFF-V1\nmode: handoff\n\n".len();
    assert_has(&new(&input, "badger").fails(1), &[&format!("{size} bytes"), "65,536"]);
    assert_has(&new(&input, "zip").stderr, &["the ZIP has no .badger-handoff"]);
}

#[test]
fn flags_replace_a_briefs_fields_and_design_needs_no_files() {
    let sandbox = Sandbox::new();
    let flags = ["--files", "", "--blocker", "- one", "--blocker", "- two", "--mode", "design"];
    let packet =
        sandbox.run(&[&["new", "--example", "--format", "json"][..], &flags].concat()).json();
    assert_eq!(packet["brief"]["blocker"], "- one\n- two");
    assert_eq!((&packet["brief"]["files"], &packet["mode"]), (&json!(""), &json!("design")));
}

#[test]
fn a_partial_brief_is_merged_into_a_session_ahead_of_its_items() {
    let sandbox = Sandbox::new();
    session(&sandbox);
    sandbox.write("brief.json", r#"{"objective": "Pass the audit", "capacity": 900}"#);
    let packet = sandbox.run(&["cart", "--brief", "brief.json", "--format", "json"]).json();
    let typed = json!({"field": "objective", "kind": "request", "by": "author", "text": "Pass the audit", "rank": 0});
    assert_eq!((&packet["items"][0], &packet["items"][1]["by"]), (&typed, &json!("user")));
    assert_eq!(packet["estimate"]["capacity"], 900);
}

#[cfg(unix)]
#[test]
fn text_typed_in_the_editor_is_kept_when_the_brief_is_incomplete() {
    let sandbox = Sandbox::new();
    let edit = |args: &[&str], text: &str| {
        let script = sandbox.write("editor.sh", format!("printf '{text}' > \"$1\""));
        let mut command = sandbox.command(&[&["new", "--edit"], args].concat());
        command.env("EDITOR", format!("/bin/sh '{}'", script.display()));
        Run::of(command.env("TMPDIR", &sandbox.home))
    };
    let error = edit(&[], r"## Objective\nHard-won words\n").fails(1);
    let kept = error.rsplit("--brief ").next().unwrap().trim_end().trim_matches(['`', '\'']);
    assert_has(&std::fs::read_to_string(kept).unwrap(), &["Hard-won words"]);

    let whole = r"# Objective\na\n# Done\nb\n# Decisions\nc\n# Files\nd\n# Next steps\ne\n";
    assert_has(&edit(&["--brief", kept], whole).ok(), &["## Next action\n> e\n"]);
}

#[test]
fn a_titled_brief_is_fitted_once() {
    let sandbox = Sandbox::new();
    sandbox.write("b.json", r#"{"title": "Reconnect"}"#);
    let packet =
        sandbox.run(&["demo", "--brief", "b.json", "--budget", "20", "--format", "json"]).json();
    assert_eq!(packet["title"], "Reconnect");
    assert_eq!(packet["warnings"].to_string().matches("too small").count(), 1);
}
