//! Files that are not JSON Lines: documents, databases and text, and how to tell which is which.
//!
//! A document or a database is unpacked into one line for each message, so that its reader is an
//! ordinary line reader, and skimming, listing and `show` need know nothing about it.

use rusqlite::Connection;

use crate::json::{Object, Raw};
use crate::lines::Extent;
use crate::lines::block::{self, Line};
use crate::lines::repair;
use crate::session::{Draft, Facts};
use crate::{Agent, Error, Input, Location, database, document, project};

/// The lines that are looked at before a format counts as unknown.
const DETECTION_LINES: usize = 500;
/// The opening of a file, in which a text format must show itself.
const OPENING: usize = 256 << 10;

/// Another form in which an agent's sessions come.
pub(crate) struct Format {
    pub(crate) claims: Claims,
    pub(crate) body: Body,
    /// For a file that holds several sessions: each one's facts, first prompt and last steps.
    pub(crate) sessions: Option<Sessions>,
}

pub(crate) type Sessions = fn(&Input) -> Result<Vec<Draft>, Error>;

pub(crate) enum Claims {
    /// Whether a JSON document is in this format, from its root or the first element of its array.
    Document(fn(&Object<'_>) -> bool),
    /// A query that can be prepared only against this format's tables.
    Database(&'static str),
    /// The first bytes of a file, for JSON Lines that must be unpacked before they can be read.
    Opening(&'static str),
    /// The first line of the opening that can only be this format's. One transcript can quote
    /// another, so the earliest claim wins.
    Text(fn(&str) -> Option<usize>),
}

pub(crate) enum Body {
    /// Unpacks the session with this id, which is empty where a file holds only one. The agent's
    /// line reader then reads the records.
    Records(fn(&Input, &str) -> Result<Records, Error>),
    Text(fn(&str) -> Draft),
}

/// One session's messages as JSON Lines, and what the rest of its file says about it.
pub(crate) struct Records {
    pub(crate) facts: Facts,
    /// The ids of its subagents' sessions in the same file.
    pub(crate) subagents: Vec<String>,
    lines: Vec<u8>,
}

impl Records {
    pub(crate) fn new(facts: Facts) -> Records {
        Records { facts, subagents: Vec::new(), lines: Vec::new() }
    }

    /// The elements of an array.
    pub(crate) fn of(facts: Facts, array: Raw<'_>) -> Records {
        let mut records = Records::new(facts);
        records.lines.reserve(array.json().len());
        array.array().into_iter().for_each(|record| records.push(record.json()));
        records
    }

    /// Adds a record. JSON has line breaks only between its tokens, where they mean nothing.
    pub(crate) fn push(&mut self, json: &str) {
        json.split('\n').for_each(|line| self.lines.extend(line.trim_ascii().as_bytes()));
        self.lines.push(b'\n');
    }

    pub(crate) fn into_input(self, source: &Input) -> Input {
        source.with_bytes(self.lines)
    }

    /// Reads only as much as a listing needs.
    pub(crate) fn glance(self, source: &Input, read: impl ReadLines) -> Result<Draft, Error> {
        self.read(source, Extent::Ends, read)
    }

    fn read(self, source: &Input, extent: Extent, read: impl ReadLines) -> Result<Draft, Error> {
        let mut lines = source.with_bytes(self.lines);
        lines.extent = extent;
        let mut draft = read(&lines)?;
        draft.facts.extend(self.facts);
        Ok(draft)
    }
}

pub(crate) trait ReadLines: Fn(&Input) -> Result<Draft, Error> {}
impl<F: Fn(&Input) -> Result<Draft, Error>> ReadLines for F {}

/// Whose a file is, and its format unless that is JSON Lines.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) agent: Agent,
    pub(crate) format: Option<&'static Format>,
}

impl Layout {
    pub(crate) fn read(self, input: &Input, id: &str) -> Result<Draft, Error> {
        let read_lines = self.agent.reader().read;
        match self.format.map(|format| &format.body) {
            None => read_lines(input),
            Some(Body::Text(read)) => {
                let mut draft = read(input.text()?);
                draft.facts.saw_cwd(&input.path().and_then(project::holding).unwrap_or_default());
                Ok(draft)
            }
            Some(Body::Records(unpack)) => {
                let mut records = unpack(input, id)?;
                let subagents = std::mem::take(&mut records.subagents);
                let mut draft = records.read(input, input.extent, read_lines)?;
                let helper = |id: String| {
                    let helper = unpack(input, &id)?.read(input, input.extent, read_lines)?;
                    let path = input.path().unwrap_or("-".as_ref()).to_owned();
                    Ok((Location { path, key: Some(id) }, helper))
                };
                draft.fold_in(subagents.into_iter().map(helper).collect::<Result<_, Error>>()?);
                Ok(draft)
            }
        }
    }
}

impl Input {
    /// Detects the agent from the content, whatever the file is called.
    pub fn agent(&self) -> Result<Agent, Error> {
        Ok(self.layout(None)?.agent)
    }

    /// Detects the format, among one agent's if that is given.
    pub(crate) fn layout(&self, only: Option<Agent>) -> Result<Layout, Error> {
        let lines = |agent| Layout { agent, format: None };
        let opens_record = self.magic.starts_with(b"{\"");
        let is_text = |format: &Format| matches!(format.claims, Claims::Text(_));
        if let Some(agent) = only.filter(|a| opens_record && a.formats().iter().all(is_text)) {
            return Ok(lines(agent));
        }
        let agents = || Agent::all().filter(move |agent| only.is_none_or(|only| only == *agent));
        let formats = agents().flat_map(|agent| agent.formats().iter().map(move |f| (agent, f)));
        let found = |(agent, format)| Layout { agent, format: Some(format) };
        let unknown = || Error::UnknownFormat { name: self.name.clone() };

        let magic = self.magic.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.magic);
        let opens = |format: &Format| matches!(format.claims, Claims::Opening(bytes) if magic.starts_with(bytes.as_bytes()));
        if let Some(claimant) = formats.clone().find(|(_, format)| opens(format)) {
            return Ok(found(claimant));
        }
        if magic.starts_with(database::MAGIC) {
            let has = |database: &Connection, format: &Format| matches!(format.claims, Claims::Database(query) if database.prepare(query).is_ok());
            let layout = self.query(|database| {
                database.prepare("SELECT 1 FROM sqlite_master")?;
                Ok(formats.clone().find(|(_, format)| has(database, format)).map(found))
            });
            return layout?.ok_or_else(unknown);
        }
        if opens_record && let Some(agent) = self.claim_lines(agents(), Damage::Stops)? {
            return Ok(lines(agent));
        }

        let opening = self.head(OPENING)?;
        let opening = String::from_utf8_lossy(&opening);
        let opening = opening.trim_start_matches('\u{feff}');
        let claims = formats.clone().filter_map(|(agent, format)| match format.claims {
            Claims::Text(claims) => Some((claims(opening)?, (agent, format))),
            _ => None,
        });
        if let Some((_, claimant)) = claims.min_by_key(|(line, _)| *line) {
            return Ok(found(claimant));
        }
        let mut failure = None;
        if document::start(opening).is_some() {
            match self.document().map(document::sample) {
                Ok(sample) => {
                    let claims = |format: &Format| matches!(format.claims, Claims::Document(claims) if claims(&sample));
                    // The user's word for whose a document is counts for more than its look.
                    let is_named = |format: &Format| {
                        only.is_some() && matches!(format.claims, Claims::Document(_))
                    };
                    let first = |test: &dyn Fn(&Format) -> bool| {
                        formats.clone().find(|found| test(found.1))
                    };
                    if let Some(claimant) = first(&claims).or_else(|| first(&is_named)) {
                        return Ok(found(claimant));
                    }
                }
                Err(error @ Error::TooLarge { .. }) => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        match (self.claim_lines(agents(), Damage::IsSkipped)?, failure, only) {
            (Some(agent), ..) => Ok(lines(agent)),
            (_, Some(error), _) if self.extent == Extent::Whole => Err(error),
            (.., Some(agent)) => {
                let text = formats.clone().find(|(_, format)| is_text(format));
                Ok(text.map_or(lines(agent), found))
            }
            _ if opening.trim().is_empty() => Err(Error::Empty { name: self.name.clone() }),
            _ => Err(unknown()),
        }
    }

    fn claim_lines(
        &self,
        agents: impl Iterator<Item = Agent> + Clone,
        damage: Damage,
    ) -> Result<Option<Agent>, Error> {
        let (mut agent, mut seen, mut goes_on) = (None, 0, true);
        // The first line nearly always decides, and asking for it alone keeps the read small.
        for range in [0..1, 1..self.length] {
            if !goes_on {
                break;
            }
            let visit = |line: Line<'_>| {
                let mut is_record = false;
                if let Line::Bytes(bytes) = line {
                    repair::parse(bytes, |text| {
                        let record = serde_json::from_str(text)?;
                        let claims = |agent: &Agent| (agent.reader().claims)(&record);
                        agent = agent.or_else(|| agents.clone().find(claims));
                        is_record = true;
                        Ok(())
                    });
                }
                seen += 1;
                let is_lines = is_record || seen > 1 || damage == Damage::IsSkipped;
                goes_on = agent.is_none() && is_lines && seen < DETECTION_LINES;
                goes_on
            };
            block::for_each_line(self, range, &mut Vec::new(), visit)
                .map_err(Error::io(&self.name))?;
        }
        Ok(agent)
    }
}

/// What a first line that is no JSON record does to the search for one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Damage {
    Stops,
    IsSkipped,
}
