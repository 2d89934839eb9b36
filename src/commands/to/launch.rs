//! Starts the next agent.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context as _, anyhow};
use passdown_packet::opening;

use super::letter::Letter;
use super::target::{Agent, FILE, PROMPT};
use super::{Args, shell};
use crate::commands::hook::HANDED_OVER;
use crate::{program, saved, terminal};

/// Linux refuses an argument of 128 KiB, and some agents quote theirs again to restart themselves.
const ARGUMENT_BYTES: usize = 60_000;

/// What agents tell their commands about the session. The next agent would take it for its own.
const SESSION_VARIABLES: &[&str] = &[
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_NOTES_DIR",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "CODEX_TOOL_CALL_ID",
    "CODEX_VERSION",
    "COPILOT_AGENT_SESSION_ID",
    "COPILOT_CLI",
    "GEMINI_CLI",
    "GEMINI_SESSION_ID",
    "OPENCODE",
    "OPENCODE_PID",
    "OPENCODE_SESSION_ID",
    "PI_CODING_AGENT",
    "QWEN_CODE",
    "QWEN_CODE_PROJECT_DIR",
    "QWEN_CODE_SESSION_ID",
];

pub(super) fn run(
    agent: &Agent,
    letter: &Letter<'_>,
    directory: &Path,
    args: &Args,
) -> anyhow::Result<ExitCode> {
    let template = agent.headless.as_ref().filter(|_| args.headless).unwrap_or(&agent.command);
    let executable = program::executable(&template[0]);
    let missing = format!("`{}` is not on PATH", template[0]);
    if executable.is_none() && (args.dry_run || args.save) {
        terminal::warn(&missing);
    }
    if args.dry_run {
        let file = || Ok(directory.join(saved::FOLDER).join("HANDOFF.md"));
        terminal::data(&shell::lines(directory, &words(template, letter, directory, args, file)?))?;
        return Ok(ExitCode::SUCCESS);
    }

    // A directory that cannot be written to stops only what needs the file.
    let saved = letter.save(directory);
    let saved = || saved.as_deref().map_err(|error| anyhow!("{error:#}"));
    if args.save {
        terminal::note(format_args!("Saved {}", saved()?.display()));
        terminal::data(&shell::lines(directory, &retry(agent, saved()?, directory, args)))?;
        return Ok(ExitCode::SUCCESS);
    }
    let whereabouts = match saved() {
        Ok(path) => format!("the handoff is saved in {}", path.display()),
        Err(error) => format!("the handoff was not saved: {error}"),
    };
    let executable = executable.with_context(|| {
        format!("{missing}; install {} and try again, or choose another target\nMeanwhile, {whereabouts}", agent.name)
    })?;
    let words = words(template, letter, directory, args, || letter.markdown_beside(saved()?))?;

    let mut command = Command::new(executable);
    // OpenCode believes PWD rather than its working directory.
    command.args(&words[1..]).current_dir(directory).env("PWD", directory).env(HANDED_OVER, "1");
    for variable in SESSION_VARIABLES {
        command.env_remove(variable);
    }
    command.stdin(input(args.headless));
    terminal::note(format_args!(
        "Starting {} in {}; {whereabouts}",
        agent.name,
        directory.display()
    ));
    replace_self(command).with_context(|| format!("cannot start `{}`; {whereabouts}", template[0]))
}

/// The command line. `file` writes the handoff as Markdown, and is called only if that is needed.
fn words(
    template: &[String],
    letter: &Letter<'_>,
    directory: &Path,
    args: &Args,
    file: impl FnOnce() -> anyhow::Result<PathBuf>,
) -> anyhow::Result<Vec<OsString>> {
    let is_inline = is_safe_inline(&letter.text, directory);
    let needs_file = !is_inline || template.iter().any(|word| word.contains(FILE));
    let file = if needs_file { file()? } else { PathBuf::new() };
    let then = if args.wait { opening::WAIT } else { opening::GO };
    let prompt = if is_inline {
        format!("{}\n\n{then}", letter.text.trim_end())
    } else {
        // The relative path holds nothing that cmd.exe or an agent could misread.
        let name = file.file_name().unwrap_or_default().display();
        opening::pointer(&format!("{}/{name}", saved::FOLDER), then)
    };
    let fill = |word: &String| {
        let parts = word.split(PROMPT).map(|part| part.replace(FILE, &file.to_string_lossy()));
        OsString::from(parts.collect::<Vec<_>>().join(&prompt))
    };
    Ok(template.iter().map(fill).chain(args.arguments.iter().cloned()).collect())
}

/// Whether the text would reach the model whole, and as nothing but text, in an argument.
fn is_safe_inline(text: &str, directory: &Path) -> bool {
    // On Windows most agents are batch files, which cut an argument at its first line end.
    !cfg!(windows)
        && text.len() <= ARGUMENT_BYTES
        // An edited text could open like a flag or a slash command.
        && text.starts_with('#')
        && !mentions_file(text, directory)
}

/// Agents attach the file behind an `@path` in a prompt, unredacted and without asking.
fn mentions_file(text: &str, directory: &Path) -> bool {
    text.split('@').skip(1).any(|rest| {
        let ends = |c: char| c.is_whitespace() || ",;!?#\"'`()[]{}".contains(c);
        let name = rest.trim_start_matches('"').split(ends).next().unwrap_or_default();
        let name = name.trim_end_matches(['.', ':']);
        name.starts_with("~/") || (!name.is_empty() && directory.join(name).exists())
    })
}

/// The command that hands a saved packet over in the same way.
fn retry(agent: &Agent, saved: &Path, directory: &Path, args: &Args) -> Vec<OsString> {
    let mut words: Vec<OsString> = vec!["passdown".into(), "to".into(), (&agent.id).into()];
    words.push(saved.strip_prefix(directory).unwrap_or(saved).into());
    let flags = [
        ("--headless", args.headless),
        ("--wait", args.wait),
        ("--no-redact", args.handoff.no_redact),
        ("--", !args.arguments.is_empty()),
    ];
    words.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.into()));
    words.extend(args.arguments.iter().cloned());
    words
}

/// A headless agent would wait for a pipe to end, and a terminal UI needs the keyboard back.
fn input(is_headless: bool) -> Stdio {
    if is_headless {
        return Stdio::null();
    }
    let is_piped = !io::stdin().is_terminal() && io::stdout().is_terminal();
    let device = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
    let keyboard = is_piped.then(|| File::options().read(true).write(true).open(device).ok());
    keyboard.flatten().map_or_else(Stdio::inherit, Stdio::from)
}

/// The agent takes this process's place, with its signals and its exit code.
#[cfg(unix)]
fn replace_self(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn replace_self(mut command: Command) -> io::Result<ExitCode> {
    // An exit code here has 32 bits, and `ExitCode` only 8.
    std::process::exit(command.status()?.code().unwrap_or(1))
}
