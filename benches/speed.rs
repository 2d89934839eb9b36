//! Times the whole `passdown` process on sessions that it generates.
//!
//! `cargo bench` uses a 500 MB session. `cargo bench -- 5000` names another size, in megabytes.
#![allow(clippy::print_stdout)]

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 5;
const CALLS_PER_TURN: usize = 12;
const STORED_SESSIONS: usize = 2000;

/// Writes one turn of a session in some agent's format. No two turns have the same words.
type WriteTurn = fn(&mut String, usize, &str);

fn main() -> io::Result<()> {
    let large = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(500.0);
    let home = tempfile::tempdir()?;
    let home = home.path();
    let file = home.join("session.jsonl");
    for (agent, turn) in [("Claude Code", claude as WriteTurn), ("Codex", codex)] {
        for megabytes in [3.5, large] {
            generate(&file, turn, "session", megabytes)?;
            let time = median(home, &["session.jsonl"])?;
            let rate = megabytes / time.as_secs_f64();
            println!("{agent}, {megabytes} MB: {time:.1?} ({rate:.0} MB/s)");
        }
    }
    for index in 0..STORED_SESSIONS {
        let folder = home.join(format!(".claude/projects/project-{}", index % 40));
        fs::create_dir_all(&folder)?;
        generate(&folder.join(format!("{index}.jsonl")), claude, &index.to_string(), 0.2)?;
    }
    println!("list --all, {STORED_SESSIONS} sessions: {:.1?}", median(home, &["list", "--all"])?);
    Ok(())
}

fn median(home: &Path, arguments: &[&str]) -> io::Result<Duration> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_passdown"));
    command
        .args(arguments)
        .current_dir(home)
        .env_clear()
        .env("HOME", home)
        .env("USERPROFILE", home);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        if !command.status()?.success() {
            return Err(io::Error::other(format!("passdown {arguments:?} failed")));
        }
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(times[RUNS / 2])
}

fn generate(path: &Path, write_turn: WriteTurn, id: &str, megabytes: f64) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let (mut text, mut written) = (String::new(), 0);
    for turn in 0.. {
        text.clear();
        write_turn(&mut text, turn, id);
        file.write_all(text.as_bytes())?;
        written += text.len();
        if written as f64 >= megabytes * 1e6 {
            break;
        }
    }
    file.flush()
}

fn request(turn: usize) -> String {
    format!("Make handler{turn} retry on timeouts, and never log the payload of queue{turn}.")
}

fn finding(turn: usize, call: usize) -> String {
    format!(
        "The retry in handler{turn} stops early because limit{call} is read before the config loads."
    )
}

/// Source code as it stands inside a JSON string, with the usual share of escapes.
fn code(lines: usize) -> String {
    r#"\tif err := queue.Send(ctx, \"retry\", payload); err != nil {\n"#.repeat(lines)
}

fn claude(out: &mut String, turn: usize, session: &str) {
    let mut index = turn * (CALLS_PER_TURN * 4 + 1);
    let mut record = |body: String, after: String| {
        let parent = if index == 0 { "null".to_owned() } else { format!("\"{:036}\"", index - 1) };
        *out += &format!(
            r#"{{"parentUuid":{parent},"isSidechain":false,"cwd":"/srv/app","sessionId":"{session}","version":"2.1.0","gitBranch":"main",{body},"uuid":"{index:036}","timestamp":"2026-01-01T00:00:00.000Z"{after}}}"#
        );
        out.push('\n');
        index += 1;
    };
    let message = |role: &str, block: String| {
        format!(
            r#""type":"{role}","message":{{"role":"{role}","content":[{block}],"usage":{{"input_tokens":9,"output_tokens":90}}}}"#
        )
    };
    let text = |words: String| format!(r#"{{"type":"text","text":"{words}"}}"#);
    record(message("user", text(request(turn))), String::new());
    for call in 0..CALLS_PER_TURN {
        let path = format!(r#""file_path":"/srv/app/handler{}.go""#, turn % 500);
        let (name, input, output) = match call % 3 {
            0 => ("Read", path, code(80)),
            1 => ("Edit", format!(r#"{path},"new_string":"{}""#, code(8)), "Updated.".to_owned()),
            _ => (
                "Bash",
                r#""command":"go test ./... | tail""#.to_owned(),
                r"ok  \tapp\t0.2s\n".repeat(20),
            ),
        };
        let id = format!("call{turn}_{call}");
        record(message("assistant", text(finding(turn, call))), String::new());
        record(
            message(
                "assistant",
                format!(r#"{{"type":"tool_use","id":"{id}","name":"{name}","input":{{{input}}}}}"#),
            ),
            String::new(),
        );
        record(
            r#""type":"progress","data":{"type":"hook_progress","hookEvent":"PostToolUse"}"#
                .to_owned(),
            String::new(),
        );
        let result =
            format!(r#"{{"type":"tool_result","tool_use_id":"{id}","content":"{output}"}}"#);
        record(message("user", result), format!(r#","toolUseResult":{{"file":"{}"}}"#, code(70)));
    }
}

fn codex(out: &mut String, turn: usize, _session: &str) {
    let mut record = |kind: &str, payload: String| {
        *out += &format!(
            r#"{{"timestamp":"2026-01-01T00:00:00.000Z","type":"{kind}","payload":{{{payload}}}}}"#
        );
        out.push('\n');
    };
    record("event_msg", format!(r#""type":"user_message","message":"{}""#, request(turn)));
    for call in 0..CALLS_PER_TURN {
        let id = format!(r#""call_id":"call{turn}_{call}""#);
        let command = if call % 3 == 2 { "go test ./..." } else { "sed -n 1,80p handler.go" };
        record(
            "response_item",
            format!(r#""type":"reasoning","encrypted_content":"{}""#, "gAAAAB".repeat(200)),
        );
        record(
            "response_item",
            format!(
                r#""type":"message","role":"assistant","content":[{{"text":"{}"}}]"#,
                finding(turn, call)
            ),
        );
        record(
            "response_item",
            format!(
                r#""type":"function_call","name":"exec_command",{id},"arguments":"{{\"cmd\":\"{command}\"}}""#
            ),
        );
        record(
            "response_item",
            format!(
                r#""type":"function_call_output",{id},"output":"Process exited with code 0\nOutput:\n{}""#,
                code(call * 12)
            ),
        );
        record(
            "event_msg",
            r#""type":"token_count","info":{"total_token_usage":{"input_tokens":9000}}"#.to_owned(),
        );
    }
}
