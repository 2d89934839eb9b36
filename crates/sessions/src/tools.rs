//! What a tool call means, by the names that agents give their tools and arguments.
//!
//! Vendors copy each other's tools, so one table serves every reader.

use crate::Change;
use crate::json::{Object, Raw};
use crate::lines::{Item, Sink};
use crate::step::{Call, Step, TodoState, key};

const PATH: &[&str] = &["file_path", "path", "filePath", "notebook_path"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Shell,
    Edit,
    Patch,
    Read,
    Poll,
    Todos,
    AddTodo,
    UpdateTodo,
    Ask,
    Propose,
    Delegate,
    Other,
}

fn tool(name: &str) -> Tool {
    match name {
        "Bash" | "PowerShell" | "bash" | "shell" | "shell_command" | "exec_command"
        | "local_shell" | "container.exec" => Tool::Shell,
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "edit" | "write" => Tool::Edit,
        "apply_patch" => Tool::Patch,
        "Read" | "Grep" | "Glob" | "LS" | "read" | "grep" | "find" | "ls" | "read_file"
        | "list_dir" | "grep_files" => Tool::Read,
        "BashOutput" | "TaskOutput" | "write_stdin" => Tool::Poll,
        "TodoWrite" | "update_plan" => Tool::Todos,
        "TaskCreate" => Tool::AddTodo,
        "TaskUpdate" => Tool::UpdateTodo,
        "AskUserQuestion" | "request_user_input" => Tool::Ask,
        "ExitPlanMode" | "exit_plan_mode" => Tool::Propose,
        "Task" | "Agent" | "spawn_agent" => Tool::Delegate,
        _ => Tool::Other,
    }
}

/// Whether a call still matters when it is old: edits, plans and what the user is asked.
pub(crate) fn is_lasting(name: &str) -> bool {
    !matches!(tool(name), Tool::Shell | Tool::Read | Tool::Poll | Tool::Other)
}

/// Adds a call to the sink, unless it is being skimmed away.
pub(crate) fn push_call<T: Item + From<Step>>(
    sink: &mut Sink<T>,
    id: &str,
    name: &str,
    arguments: Raw<'_>,
) {
    if is_lasting(name) || !sink.skims() {
        sink.push(Step::Call(key(id), call(name, arguments)));
    }
}

/// Interprets a call. `arguments` is an object, or a string for a tool that takes free text.
pub(crate) fn call(name: &str, arguments: Raw<'_>) -> Call {
    let args = arguments.object();
    let text = |keys: &[&str]| args.any(keys).string();
    let optional =
        |keys: &[&str]| Some(text(keys).into_boxed_str()).filter(|text| !text.is_empty());
    match tool(name) {
        Tool::Shell => shell(args.any(&["command", "cmd"]), optional(&["workdir", "cwd"])),
        Tool::Edit if !args.any(PATH).is_absent() => {
            Call::Edit(vec![(text(PATH), Change::Modified)])
        }
        Tool::Patch if args.0.is_empty() => Call::Edit(patched_files(&arguments.text())),
        Tool::Patch => Call::Edit(patched_files(&text(&["input", "patch"]))),
        Tool::Read if args.any(PATH).is_absent() => Call::Read(text(&["pattern"])),
        Tool::Read => Call::Read(text(PATH)),
        Tool::Poll => Call::Poll(args.any(&["task_id", "bash_id", "session_id"]).id()),
        Tool::Todos => {
            Call::Todos(args.any(&["todos", "plan"]).objects().iter().filter_map(todo).collect())
        }
        Tool::AddTodo => Call::AddTodo(text(&["subject"])),
        Tool::UpdateTodo => Call::UpdateTodo {
            id: args.get("taskId").id().into(),
            text: optional(&["subject"]),
            state: optional(&["status"]).map(|status| todo_state(&status)),
        },
        Tool::Ask => {
            let question = |asked: &Object<'_>| {
                (asked.any(&["id", "question"]).string(), asked.get("question").string())
            };
            Call::Ask(args.get("questions").objects().iter().map(question).collect())
        }
        Tool::Propose => Call::Propose(text(&["plan"])),
        Tool::Delegate => Call::Delegate(text(&["description", "task_name"])),
        Tool::Edit | Tool::Other => other(name, &args),
    }
}

/// A call to a tool with no special meaning, in plain words.
pub(crate) fn other(name: &str, args: &Object<'_>) -> Call {
    let action = name.rsplit("__").next().unwrap_or(name);
    let mut words = String::new();
    for c in action.chars() {
        if c.is_uppercase() && words.ends_with(|c: char| c != ' ') {
            words.push(' ');
        }
        words.extend(if "_-.".contains(c) { ' ' } else { c }.to_lowercase());
    }
    let subject = args.any(&["title", "skill", "name", "query", "url", "description"]).string();
    Call::Other { action: words.trim().into(), subject: subject.into() }
}

/// A shell call, from a command line or an argument vector. A patch sent this way is an edit.
pub(crate) fn shell(command: Raw<'_>, directory: Option<Box<str>>) -> Call {
    let argv: Vec<String> = command.array().into_iter().map(Raw::string).collect();
    let script = match argv.as_slice() {
        [] => command.string(),
        [program, patch] if program == "apply_patch" => return Call::Edit(patched_files(patch)),
        [_, .., flag, script]
            if matches!(flag.as_str(), "-c" | "-lc" | "-Command" | "/c") && is_shell(&argv[0]) =>
        {
            script.clone()
        }
        _ => shlex::try_join(argv.iter().map(String::as_str)).unwrap_or_else(|_| argv.join(" ")),
    };
    let is_patch = script.trim_start().starts_with("apply_patch")
        && script.trim_end().lines().rev().take(2).any(|line| line.contains("*** End Patch"));
    if is_patch {
        Call::Edit(patched_files(&script))
    } else {
        Call::Shell { script, directory, by_user: false }
    }
}

fn is_shell(program: &str) -> bool {
    let program = program.trim_end_matches(".exe");
    program.ends_with("sh") || program.ends_with("powershell") || program.ends_with("cmd")
}

/// The files named in an `apply_patch` envelope.
fn patched_files(patch: &str) -> Vec<(String, Change)> {
    let mut files: Vec<(String, Change)> = Vec::new();
    for (verb, path) in patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(": "))
    {
        let change = match verb {
            "Add File" | "Move to" => Change::Created,
            "Update File" => Change::Modified,
            "Delete File" => Change::Deleted,
            _ => continue,
        };
        if let ("Move to", Some(moved)) = (verb, files.last_mut()) {
            moved.1 = Change::Deleted;
        }
        files.push((path.trim().to_owned(), change));
    }
    files
}

fn todo(entry: &Object<'_>) -> Option<(String, bool)> {
    let state = todo_state(&entry.get("status").text());
    let text = entry.any(&["content", "step", "description"]).string();
    (state != TodoState::Dropped && !text.is_empty()).then_some((text, state == TodoState::Done))
}

fn todo_state(status: &str) -> TodoState {
    match status {
        "completed" | "done" => TodoState::Done,
        "deleted" | "cancelled" => TodoState::Dropped,
        _ => TodoState::Open,
    }
}
