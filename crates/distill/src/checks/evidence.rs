//! What a check's output shows, whatever its exit code says.

use passdown_packet::printable;

use super::counts::counts;

/// A longer line is data, not a verdict.
const LONGEST_LINE: usize = 600;

/// Openings of lines that name a failing test, and of lines that end in its name.
#[rustfmt::skip]
const FAILING_PREFIXES: &[&str] = &[
    "--- FAIL: ", "FAILED ", "FAIL: ", "FAIL  ", "FAIL ", "(fail) ", "not ok ", "× ", "✗ ", "✘ ",
    "rspec ./", "Failed ",
];
const FAILING_SUFFIXES: &[&str] = &[" ... FAILED", " FAILED"];
/// Marks of a run that did not succeed, at the start of a line or after a file's name.
#[rustfmt::skip]
const FATAL: &[&str] = &[
    "error[E", "error TS", "error CS", "error: could not compile", "error: test failed",
    "BUILD FAILED", "BUILD FAILURE", "Build FAILED", "** TEST FAILED", "[build failed]",
    "[setup failed]", "npm ERR!", "npm error", "ELIFECYCLE", "ERR_PNPM", "make: ***",
    "ERROR task failed", "Failed to compile", "error during build", "error: Recipe",
    "exited with code 1", "error Command failed", "##[error]",
];
/// Openings of a line that says what went wrong. Passing tests print these too.
#[rustfmt::skip]
const ERRORS: &[&str] = &[
    "error", "Error", "ERROR", "E  ", "panic:", "fatal", "assertion", "Failure/Error", "[ERROR]",
    "compile:",
];
/// Lines with which a test run ends well.
#[rustfmt::skip]
const TESTS_PASSED: &[&str] = &[
    "ok  \t", "ok \t", "PASS", "OK (", "** TEST SUCCEEDED", "BUILD SUCCESS",
    "[INFO] BUILD SUCCESS", "All tests passed", "100% tests passed",
];
/// Words with which a build, a linter or a type checker ends well.
#[rustfmt::skip]
const SUCCEEDED: &[&str] = &[
    "Finished `", "Finished dev", "Finished release", "BUILD SUCCE", "Build succeeded",
    "Build complete", "Build success", "built in ", "ompiled successfully", "All checks passed",
    "Success: no issues", "0 issues", "No fixes applied", "No ESLint warnings", "no offenses",
    "All matched files use", " successful, ",
];

#[derive(Debug, Default)]
pub(crate) struct Evidence {
    pub(super) passed: u64,
    pub(super) failed: u64,
    /// The runner's own last line of counts, and whether it is the only one.
    pub(super) summaries: Vec<String>,
    pub(super) failing: Vec<String>,
    pub(crate) errors: Vec<String>,
    pub(super) is_fatal: bool,
    pub(super) tests_passed: bool,
    pub(super) succeeded: bool,
    pub(super) is_pending: bool,
    pub(super) lines: usize,
    /// Lines that only say that something failed. They are quoted when there is nothing better.
    pub(crate) closing: Option<String>,
}

impl Evidence {
    pub(crate) fn read(output: &str) -> Evidence {
        let mut evidence = Evidence::default();
        let output = printable(output);
        let (mut continues_error, mut is_listing_failures) = (false, false);
        for line in output.lines().map(without_task_name).filter(|line| !line.is_empty()) {
            evidence.lines += 1;
            let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
            if line == "+ actual - expected" {
                continue;
            }
            if std::mem::take(&mut continues_error)
                && let Some(error) = evidence.errors.last_mut()
            {
                *error += &format!(" {line}");
            } else if let Some(error) = explained_error(&mut evidence.errors, line) {
                *error += &format!("; {line}");
            } else if let Some((passed, failed)) = counts(line) {
                is_listing_failures |= line.ends_with(" failing");
                evidence.count(line, passed, failed);
            } else if is_listing_failures && is_numbered(line) {
                evidence.failing.push(String::new());
            } else if let Some(name) =
                evidence.failing.last_mut().filter(|name| name.is_empty() && line.ends_with(':'))
            {
                *name = line.trim_end_matches(':').to_owned();
            } else {
                continues_error = evidence.mark(line);
            }
        }
        evidence.failing.retain(|name| !name.is_empty());
        evidence
    }

    fn count(&mut self, line: &str, passed: u64, failed: u64) {
        // Counts of files repeat the counts of tests.
        if line.starts_with("Test Files") || line.starts_with("Test Suites") {
            self.is_fatal |= failed > 0;
            return;
        }
        // A wrapper may announce the runner's failures once more.
        if passed == 0 && failed > 0 && failed == self.failed {
            return;
        }
        self.passed = self.passed.saturating_add(passed);
        self.failed = self.failed.saturating_add(failed);
        self.succeeded |= failed == 0;
        if passed > 0 || failed > 0 {
            self.summaries.push(line.to_owned());
        }
    }

    /// Takes in one line. Returns whether it is an error whose message is on the next.
    fn mark(&mut self, line: &str) -> bool {
        let columns: Vec<&str> = line.splitn(3, '\t').collect();
        match columns[..] {
            [name, "fail", _] if !self.failing.iter().take(64).any(|known| known == name) => {
                self.failing.push(name.to_owned())
            }
            [_, "pending", _] => self.is_pending = true,
            [_, "pass", _] => self.tests_passed = true,
            _ => {}
        }
        if let Some(count) = line
            .strip_prefix("Ran ")
            .and_then(|rest| rest.split_once(" test"))
            .filter(|split| split.0.parse::<u64>().is_ok())
        {
            self.summaries.extend(
                self.summaries.is_empty().then(|| {
                    format!("Ran {} test{}", count.0, if count.0 == "1" { "" } else { "s" })
                }),
            );
        }
        // `go test` ends in FAIL if any package failed, so any of its other lines is a good sign.
        self.tests_passed |= line == "OK"
            || line.ends_with("[no test files]")
            || TESTS_PASSED.iter().any(|mark| line.starts_with(mark));
        self.succeeded |= line.ends_with("Finished")
            || line.len() < 120 && SUCCEEDED.iter().any(|mark| line.contains(mark));
        if let Some(name) = failing_name(line) {
            if !self.failing.iter().take(64).any(|known| known == name) {
                self.failing.push(name.to_owned());
            }
            return false;
        }

        let diagnostic = diagnostic(line);
        let is_fatal = line == "FAIL"
            || line.starts_with("FAIL\t")
            || (has_fatal_word(line) && FATAL.iter().any(|mark| line.contains(mark)));
        self.is_fatal |= is_fatal || diagnostic == Some(Located::Compiler);
        let is_specific = diagnostic.is_some()
            || line.contains("error[E")
            || line.contains("error TS")
            || line.contains("error CS");
        if is_fatal && !is_specific {
            self.closing.get_or_insert_with(|| line.to_owned());
        } else if (is_specific || is_error(line))
            && self.errors.len() < 64
            && !self.errors.iter().any(|known| known == line)
        {
            self.errors.push(line.to_owned());
            return line.ends_with(':') || line.contains("error[E");
        }
        false
    }

    pub(super) fn shows_failure(&self) -> bool {
        self.failed > 0 || self.is_fatal || !self.failing.is_empty()
    }
}

/// The error that a line such as `Expected: 1` or `left: 2` belongs to.
fn explained_error<'a>(errors: &'a mut [String], line: &str) -> Option<&'a mut String> {
    let explains = ["Expected", "Received", "left:", "right:", "expected:", "actual:", "got:"]
        .iter()
        .any(|opening| line.starts_with(opening));
    errors.last_mut().filter(|error| explains && error.len() < LONGEST_LINE / 2)
}

/// Most lines hold none of these, which spares the search for each mark.
fn has_fatal_word(line: &str) -> bool {
    ["rror", "ERR", "ail", "AIL", "***", "ELIFE", "exited"].iter().any(|word| line.contains(word))
}

pub(crate) fn is_error(line: &str) -> bool {
    let first = line.split([' ', ':']).next().unwrap_or_default();
    ERRORS.iter().any(|mark| line.starts_with(mark))
        || ((first.ends_with("Error") || first.ends_with("Exception")) && line.contains(':'))
        || line.contains("panicked at")
        || line.contains(": command not found")
        || line.contains(": No module named")
        || line.contains(" !== ")
}

/// Task runners put `[task] ` or `package:task: ` before each line.
fn without_task_name(line: &str) -> &str {
    let line = line.trim();
    let bracketed = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let prefixed = line.split_once(": ").filter(|(name, _)| {
        name.starts_with('@') || name.ends_with(" test") || name.ends_with(" build")
    });
    let named = bracketed.filter(|(name, _)| !name.contains(char::is_uppercase)).or(prefixed);
    named.filter(|(name, _)| name.len() < 40).map_or(line, |(_, rest)| rest.trim_start())
}

fn is_numbered(line: &str) -> bool {
    line.split_once(") ").is_some_and(|(number, _)| number.parse::<u16>().is_ok())
}

fn failing_name(line: &str) -> Option<&str> {
    let prefixed = FAILING_PREFIXES.iter().find_map(|prefix| {
        line.strip_prefix(prefix).filter(|_| *prefix != "Failed " || line.ends_with("s]"))
    });
    let suffixed = || {
        FAILING_SUFFIXES
            .iter()
            .find_map(|suffix| line.strip_suffix(suffix))
            .filter(|name| !name.ends_with("BUILD") && !name.ends_with("Build"))
    };
    let name = prefixed.or_else(suffixed)?.trim_start_matches("test ").trim();
    let name =
        [" (", " - ", " ["].iter().fold(name, |name, end| name.split(end).next().unwrap_or(name));
    Some(name).filter(|name| !name.is_empty())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Located {
    /// `file:line:column: message`.
    Compiler,
    /// `file_test.go:line: message`, which a passing test may print too.
    TestLog,
}

fn diagnostic(line: &str) -> Option<Located> {
    let (place, message) = line.split_once(": ")?;
    let mut parts = place.split(':');
    let file = parts.next().filter(|file| file.contains('.') && !file.contains(' '))?;
    let numbers = parts.map(|part| part.parse::<u32>().ok()).collect::<Option<Vec<_>>>()?;
    match numbers.len() {
        _ if message.starts_with("warning") || message.starts_with("note") => None,
        1 | 2 if message.starts_with("error") => Some(Located::Compiler),
        2 if file.ends_with(".go") || file.ends_with(".py") => Some(Located::Compiler),
        1 if file.ends_with("_test.go") => Some(Located::TestLog),
        _ => None,
    }
}
