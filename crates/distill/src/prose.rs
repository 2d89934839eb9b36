//! Splits a Markdown message into sentences that can be quoted on their own.

use passdown_packet::clip;

use crate::checks::is_error;
use crate::cues::{self, Folded};
use crate::words;

const LONGEST_SENTENCE: usize = 420;
/// A code block this short is part of the sentence that introduces it.
const SHORT_CODE: (usize, usize) = (3, 200);
const MOST_SENTENCES: usize = 400;

/// How a sentence is joined to the one before it, when both are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joint {
    Space,
    Line,
    /// A new line that starts with a dash.
    Bullet,
}

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    pub(crate) joint: Joint,
    /// Whether something that is never quoted, such as a code block, came before it.
    pub(crate) follows_cut: bool,
    /// The earlier sentence without which it would be an orphan.
    pub(crate) needs: Option<usize>,
    /// A heading says nothing alone, and is kept only for what is under it.
    pub(crate) is_heading: bool,
}

impl Sentence {
    pub(crate) fn whole(text: String) -> Sentence {
        Sentence { text, joint: Joint::Space, follows_cut: false, needs: None, is_heading: false }
    }
}

#[derive(Default)]
struct Splitter {
    sentences: Vec<Sentence>,
    follows_cut: bool,
    heading: Option<usize>,
    /// The sentence that introduces the current list or table.
    lead: Option<usize>,
    /// The header row of the current table.
    header: Option<usize>,
    /// The open list items, each with its indent.
    items: Vec<(usize, usize)>,
}

pub(crate) fn split(message: &str) -> Vec<Sentence> {
    let mut splitter = Splitter::default();
    let mut lines = message.lines().peekable();
    while let Some(line) = lines.next().filter(|_| splitter.sentences.len() < MOST_SENTENCES) {
        let text = line.trim().trim_start_matches('>').trim_start();
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence)) {
            let code: Vec<&str> =
                lines.by_ref().take_while(|line| !line.trim_start().starts_with(fence)).collect();
            splitter.code(&code, text.ends_with("diff"));
        } else if is_listing(line) {
            splitter.follows_cut = true;
            while lines
                .next_if(|next| {
                    is_listing(next)
                        || (line.starts_with(['@', 'd']) && next.starts_with(['+', '-', ' ']))
                })
                .is_some()
            {}
        } else if text.starts_with('|') {
            let is_header = lines
                .next_if(|next| next.contains("--") && !next.contains(char::is_alphanumeric))
                .is_some();
            splitter.row(text, is_header);
        } else if text.contains(char::is_alphanumeric) {
            splitter.line(text, line.len() - line.trim_start().len());
        }
    }
    // A colon at the very end led into a tool call.
    if let Some(last) = splitter.sentences.last_mut().filter(|_| !splitter.follows_cut) {
        last.text.truncate(last.text.trim_end_matches([':', '：']).len());
    }
    splitter.sentences
}

/// A line of a diff or of `git status`. The repository holds these, so they are never quoted.
pub(crate) fn is_listing(line: &str) -> bool {
    const OPENINGS: [&str; 15] = [
        "diff --git ",
        "@@ -",
        "--- a/",
        "+++ b/",
        " M ",
        "?? ",
        "modified:  ",
        "new file:  ",
        "deleted:  ",
        "On branch ",
        "Changes not staged",
        "Changes to be committed",
        "Untracked files:",
        "::git-",
        "::code-comment",
    ];
    OPENINGS.iter().any(|opening| {
        line.starts_with(opening)
            || (!opening.starts_with(' ') && line.trim_start().starts_with(opening))
    })
}

impl Splitter {
    fn push(&mut self, text: &str, joint: Joint, needs: Option<usize>) -> usize {
        let text = clip(text, LONGEST_SENTENCE).into_owned();
        let follows_cut = std::mem::take(&mut self.follows_cut);
        self.sentences.push(Sentence { text, joint, follows_cut, needs, is_heading: false });
        self.sentences.len() - 1
    }

    fn line(&mut self, line: &str, indent: usize) {
        self.header = None;
        let title = line
            .strip_prefix('#')
            .map(|rest| rest.trim_start_matches('#'))
            .filter(|rest| rest.starts_with(' '));
        let bold = line
            .strip_prefix("**")
            .and_then(|rest| rest.trim_end_matches([':', '：']).strip_suffix("**"));
        let bold =
            bold.filter(|text| !text.contains("**") && !text.ends_with(['.', '!', '?', '。']));
        if let Some(title) = title.or(bold) {
            let title = plain(title.trim());
            let at =
                self.push(&format!("{}:", title.trim_end_matches([':', '：'])), Joint::Line, None);
            self.sentences[at].is_heading = words::breadth(&title) < 40;
            (self.heading, self.lead) = (Some(at), Some(at));
            return self.items.clear();
        }

        let bullet = ["- ", "* ", "+ ", "• "].iter().find_map(|mark| line.strip_prefix(mark));
        let is_item = bullet.is_some() || list_number(line).is_some();
        self.items.retain(|(open, _)| *open < indent);
        let parent = self.items.last().map(|(_, at)| *at);
        let follows_heading = self.heading.filter(|at| at + 1 == self.sentences.len());
        let (joint, needs) = match (is_item, follows_heading) {
            (true, _) => {
                (if bullet.is_some() { Joint::Bullet } else { Joint::Line }, parent.or(self.lead))
            }
            (false, Some(heading)) => (Joint::Space, Some(heading)),
            (false, None) => (Joint::Line, parent),
        };

        let first = self.sentences.len();
        for sentence in sentences(&plain(bullet.unwrap_or(line))).take(MOST_SENTENCES) {
            let previous = self.sentences.len().checked_sub(1);
            let opening = &sentence[..sentence.floor_char_boundary(16)];
            let leans = previous
                .filter(|_| !self.follows_cut && Folded::new(opening).opens_with(&cues::DEPENDENT));
            let leans =
                leans.or(previous.filter(|at| *at >= first && runs_on(&self.sentences[*at].text)));
            match self.sentences.len() == first {
                true => self.push(sentence, joint, needs.or(leans.filter(|_| !is_item))),
                false => self.push(
                    sentence,
                    Joint::Space,
                    leans.or(is_item.then_some(first)).or(follows_heading),
                ),
            };
        }
        let Some(last) = self.sentences.len().checked_sub(1).filter(|last| *last >= first) else {
            return;
        };
        if is_item {
            self.items.push((indent, first));
        } else if parent.is_none() {
            self.lead =
                self.sentences[last].text.ends_with([':', '：']).then_some(last).or(self.heading);
        }
    }

    /// A row becomes a list item. One that is mostly figures means nothing outside its table.
    fn row(&mut self, line: &str, is_header: bool) {
        let line = plain(line);
        let cells: Vec<&str> = line
            .split('|')
            .map(str::trim)
            .filter(|cell| cell.contains(char::is_alphanumeric))
            .collect();
        let reads_alone = cells.iter().any(|cell| words::breadth(cell) >= 20) || cells.len() == 2;
        if is_header {
            let header = self.push(&format!("{}:", cells.join(" — ")), Joint::Line, self.lead);
            (self.sentences[header].is_heading, self.header) = (true, Some(header));
        } else if reads_alone {
            self.push(&cells.join(" — "), Joint::Bullet, self.header.or(self.lead));
        } else {
            self.follows_cut = true;
        }
    }

    fn code(&mut self, code: &[&str], is_diff: bool) {
        let lines: Vec<&str> =
            code.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
        let is_short = lines.len() <= SHORT_CODE.0
            && lines.iter().map(|line| line.len()).sum::<usize>() <= SHORT_CODE.1;
        let is_state = is_diff || code.iter().any(|line| is_listing(line));
        let quoted: Vec<&str> = if is_short {
            lines
        } else {
            lines.into_iter().filter(|line| is_error(line)).take(1).collect()
        };
        match self
            .sentences
            .last_mut()
            .filter(|last| !last.is_heading && last.text.ends_with([':', '：']))
        {
            Some(lead) if !is_state && !quoted.is_empty() => {
                quoted
                    .iter()
                    .for_each(|line| lead.text += &format!("\n`{}`", clip(line, SHORT_CODE.1)));
                self.follows_cut = !is_short;
            }
            _ => self.follows_cut = true,
        }
        self.lead = self.heading;
    }
}

/// The number of an item such as `2. text` or `2) text`.
pub(crate) fn list_number(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    ((1..=2).contains(&digits)
        && (line[digits..].starts_with(". ") || line[digits..].starts_with(") ")))
    .then(|| &line[..digits])
}

/// The sentences of one line. A full stop inside code, brackets or an abbreviation ends none.
pub(crate) fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        let (mut in_code, mut depth) = (false, 0i32);
        let is_end = |&(at, c): &(usize, char)| {
            in_code ^= c == '`';
            depth += if in_code {
                0
            } else {
                i32::from(matches!(c, '(' | '（')) - i32::from(matches!(c, ')' | '）'))
            };
            let is_enclosed = in_code || depth > 0;
            match c {
                _ if is_enclosed => false,
                '。' | '！' | '？' => true,
                '.' | '!' | '?' if at > 2 && rest[at + 1..].starts_with(' ') => {
                    !["e.g", "i.e", " vs", "etc", "."]
                        .iter()
                        .any(|short| rest[..at].ends_with(short))
                }
                _ => false,
            }
        };
        let window = &rest[..rest.floor_char_boundary(LONGEST_SENTENCE)];
        let end = window.char_indices().find(is_end).map(|(at, c)| at + c.len_utf8());
        let end = end.unwrap_or_else(|| {
            if window.len() == rest.len() { rest.len() } else { clause_end(window) }
        });
        let sentence = &rest[..end];
        rest = rest[end..].trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// Where a run-on sentence is best broken.
fn clause_end(window: &str) -> usize {
    let after = |mark: &&str| {
        window
            .rfind(*mark)
            .filter(|at| *at > window.len() / 3)
            .map(|at| at + mark.trim_end().len().max(1))
    };
    [". ", "; ", "；", " — ", ", ", "，", "、", " "].iter().find_map(after).unwrap_or(window.len())
}

/// Whether a sentence was broken off at a clause, and goes on in the next.
pub(crate) fn runs_on(sentence: &str) -> bool {
    sentence.len() > LONGEST_SENTENCE / 3
        && !sentence.ends_with(['.', '!', '?', '。', '！', '？', ':', ';', '；'])
}

/// A line without emphasis marks and link targets, which cost space and say nothing.
pub(crate) fn plain(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, after)) = rest.split_once("](") {
        let (Some(open), Some(close)) = (before.rfind('['), after.find(')')) else { break };
        out.extend([&before[..open], &before[open + 1..]]);
        rest = &after[close + 1..];
    }
    out += rest;
    if !out.contains("**") {
        return out;
    }
    let outside_code = |(part, index): (&str, u32)| {
        if index % 2 == 0 { part.replace("**", "") } else { part.to_owned() }
    };
    out.split('`').zip(0..).map(outside_code).collect::<Vec<_>>().join("`")
}
