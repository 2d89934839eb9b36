//! `passdown resume`.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::{assert_has, session};
use crate::sandbox::{Run, Sandbox};

const FRAME: &str = "BADGER-HANDOFF-V1\nmode: handoff\n\n";
const STALE: &str = "Stale checks, to be run again: `cargo test`";

fn path() -> std::ffi::OsString {
    std::env::var_os("PATH").unwrap()
}

fn git(sandbox: &Sandbox, args: &str) {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", path()).env("HOME", &sandbox.home).current_dir(&sandbox.project);
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = git.args(args.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Runs passdown where it can find Git.
fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    Run::of(sandbox.command(args).env("PATH", path()))
}

/// A repository whose session has left `src/cart.rs` uncommitted, and that session's packet.
fn repository() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    git(&sandbox, "init -b trunk");
    git(&sandbox, "commit --allow-empty -m start");
    session(&sandbox);
    let packet = sandbox.home.join("packet.json").display().to_string();
    run(&sandbox, &["cart", "-o", &packet]).ok();
    (sandbox, packet)
}

#[test]
fn json_records_the_workspace_and_the_frame_does_not() {
    let (sandbox, packet) = repository();
    let json: Value = serde_json::from_slice(&fs::read(&packet).unwrap()).unwrap();
    let workspace = &json["workspace"];
    assert_eq!(workspace["branch"], "trunk");
    assert_eq!(
        workspace["files"]["src/cart.rs"],
        "4d54702fa6064b16f1e3ed9f3abbd79d5a16cf7e8084caf3214b1edf7804fbc3"
    );

    git(&sandbox, "switch -c elsewhere");
    let frame = run(&sandbox, &["resume", &packet, "--format", "badger"]).ok();
    assert!(!frame.contains("trunk") && !frame.contains(&workspace["head"].as_str().unwrap()[..7]));
}

#[test]
fn an_untouched_workspace_resumes_to_the_same_packet() {
    let (sandbox, packet) = repository();
    let resumed = run(&sandbox, &["resume", &packet, "--format", "json"]);
    assert_has(&resumed.stderr, &["Unchanged since it was saved: the branch, HEAD and 1 recorded"]);
    assert_eq!(resumed.ok(), fs::read_to_string(&packet).unwrap());
}

#[test]
fn a_commit_makes_checks_stale_only_if_it_changes_the_code() {
    let (sandbox, packet) = repository();
    git(&sandbox, "switch -c rounding");
    git(&sandbox, "add src");
    git(&sandbox, "commit -m round");
    let markdown = run(&sandbox, &["resume", &packet]).ok();
    assert_has(&markdown, &["Branch: was trunk, is now rounding", "(1 commit later)"]);
    assert!(!markdown.contains(STALE));

    sandbox.write("tax.rs", "");
    git(&sandbox, "add tax.rs");
    git(&sandbox, "commit -m tax");
    let markdown = run(&sandbox, &["resume", &packet]).ok();
    assert_has(&markdown, &["changed by commits: tax.rs", STALE, "Passed, but edits followed"]);
}

#[test]
fn files_are_compared_under_another_path_and_without_git() {
    let ((_original, packet), copy) = (repository(), Sandbox::new());
    assert_has(&copy.run(&["resume", &packet]).stderr, &["Missing: src/cart.rs"]);
    copy.write("src/cart.rs", "fn total() {}\n");
    assert_has(&copy.run(&["resume", &packet]).stderr, &["saved: 1 recorded file"]);

    copy.write("src/cart.rs", "fn total() { 0 }\n");
    let resumed = copy.run(&["resume", &packet, "--format", "json"]);
    assert_has(&resumed.stderr, &["Changed: src/cart.rs", STALE]);
    let json = resumed.json();
    let check = json["items"].as_array().unwrap().iter().find(|item| item["kind"] == "check");
    assert_eq!(check.unwrap()["stale"], true);
}

#[test]
fn a_typed_brief_records_the_files_that_it_names() {
    let sandbox = Sandbox::new();
    sandbox.write("my notes.txt", "");
    sandbox.write("src/a.rs", "");
    sandbox.write("../outside", "");
    let files = "- my notes.txt\nChanged `src/a.rs` (new), gone.rs and ../outside";
    let packet = sandbox.run(&["new", "--example", "--files", files, "--format", "json"]).json();
    let recorded: Vec<&String> = packet["workspace"]["files"].as_object().unwrap().keys().collect();
    assert_eq!(recorded, ["my notes.txt", "src/a.rs"]);
}

#[test]
fn the_default_is_the_newest_packet_and_it_stays_on_disk() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run(&["resume"]).fails(1), &[".badger-handoff", ".passdown/"]);
    let write = |name: &str, content: &str, age: u64| {
        let file = File::options().write(true).open(sandbox.write(name, content)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    };
    write(".badger-handoff", &format!("{FRAME}Mend the fence."), 300);
    write(".passdown/notes.txt", "not a packet", 0);
    assert_has(&sandbox.run(&["resume"]).ok(), &["> Mend the fence."]);

    let example = sandbox.run(&["new", "--example", "--format", "json"]).ok();
    write(".passdown/a.json", &example, 200);
    assert_has(&sandbox.run(&["resume"]).ok(), &["escaped-quote"]);
    write(".passdown/b.json", &example[..100], 100);
    assert_has(&sandbox.run(&["resume"]).fails(1), &["b.json", "export it again"]);
    assert!(sandbox.project.join(".badger-handoff").exists());
}

#[test]
fn a_frame_borrows_the_workspace_of_the_json_saved_with_it() {
    let (sandbox, packet) = repository();
    sandbox.write(".passdown/a.json", fs::read(&packet).unwrap());
    run(&sandbox, &["cart", "-o", ".badger-handoff"]).ok();
    sandbox.write("src/cart.rs", "changed");
    assert_has(&run(&sandbox, &["resume", ".badger-handoff"]).ok(), &[STALE]);
}

#[test]
fn someone_elses_frame_is_its_authors_text() {
    let resume = |body: &str| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["resume", "-", "--format", "json"]);
        Run::of(command.write_stdin(format!("{FRAME}{body}"))).json()
    };
    let free = resume("## Goal\nMend it.\n## Weather\nWet.");
    assert_eq!(free["brief"]["objective"], "## Goal\nMend it.\n## Weather\nWet.");
    assert_eq!((&free["items"][0]["by"], &free["title"]), (&"author".into(), &"Mend it.".into()));
    let headed = resume("## Objective\nMend it.\n## Next action\nBuy nails.\n");
    assert_eq!(headed["brief"]["next_action"], "Buy nails.");
}

#[test]
fn a_session_is_not_a_packet() {
    let sandbox = Sandbox::new();
    let error = sandbox.run(&["resume", session(&sandbox).to_str().unwrap()]).fails(1);
    assert_has(&error, &["for a session use `passdown FILE`"]);
}
