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
use crate::{Agent, Error, Input, database, document};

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
    /// The first line of the opening that can only be this format's. One transcript can quote
    /// another, so the earliest claim wins.
    #[expect(dead_code)]
    Text(fn(&str) -> Option<usize>),
}

/// How the session with a given id is read. The id is empty where a file holds only one.
pub(crate) enum Body {
    /// Into records, which the agent's line reader then reads.
    Records(fn(&Input, &str) -> Result<Records, Error>),
    #[expect(dead_code)]
    Text(fn(&str, &str) -> Draft),
}

/// One session's messages as JSON Lines, and what the rest of its file says about it.
pub(crate) struct Records {
    pub(crate) facts: Facts,
    lines: Vec<u8>,
}

impl Records {
    pub(crate) fn new(facts: Facts) -> Records {
        Records { facts, lines: Vec::new() }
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

    pub(crate) fn take_input(&mut self, source: &Input) -> Input {
        source.with_bytes(std::mem::take(&mut self.lines))
    }
}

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
            Some(Body::Text(read)) => Ok(read(input.text()?, id)),
            Some(Body::Records(unpack)) => {
                let mut records = unpack(input, id)?;
                let mut lines = records.take_input(input);
                if let Some(location) = lines.location.as_mut().filter(|_| !id.is_empty()) {
                    location.key = Some(id.to_owned());
                }
                let mut draft = read_lines(&lines)?;
                draft.facts.extend(records.facts);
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

        if self.magic == database::MAGIC {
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
                    if let Some(claimant) = formats.clone().find(|(_, format)| claims(format)) {
                        return Ok(found(claimant));
                    }
                }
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
