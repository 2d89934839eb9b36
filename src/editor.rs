//! The user's editor.

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail};

/// Opens a file in `$VISUAL` or `$EDITOR`, and waits until the editor closes.
pub(crate) fn open(path: &Path) -> anyhow::Result<()> {
    let mut settings = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let setting = settings.find(|setting| !setting.trim().is_empty());
    let setting = setting.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    // The setting is a path, which may hold spaces, or a command line such as `code --wait`.
    let words = match Path::new(&setting).is_file() {
        true => Some(vec![setting.clone()]),
        false if cfg!(windows) => shlex::split(&setting.replace('\\', "/")),
        false => shlex::split(&setting),
    };
    let words = words.unwrap_or_default();
    let (program, args) =
        words.split_first().with_context(|| format!("cannot parse `{setting}`; set EDITOR"))?;

    let mut editor = Command::new(program);
    // Standard output is for the handoff, and standard input may have held a brief.
    editor.args(args).arg(path).stdout(io::stderr());
    if !io::stdin().is_terminal()
        && let Ok(terminal) = File::open("/dev/tty")
    {
        editor.stdin(terminal);
    }
    let status = editor.status().with_context(|| {
        format!("cannot start the editor `{program}`; set EDITOR to one that is installed")
    })?;
    if !status.success() {
        bail!("the editor `{program}` failed ({status}), so nothing was handed on");
    }
    Ok(())
}
