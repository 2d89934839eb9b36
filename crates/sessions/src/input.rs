//! Opening a session: a file, a compressed file or a stream, all as bytes that can be reread.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::lines::Extent;
use crate::{Agent, Error, Session, What};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Where a session is stored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// Which session, if the file holds several.
    pub key: Option<String>,
}

impl Location {
    /// A file that holds one session.
    pub fn file(path: impl Into<PathBuf>) -> Location {
        Location { path: path.into(), key: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// An open session that has not been read yet.
#[derive(Debug)]
pub struct Input {
    /// The input's name in messages.
    pub(crate) name: String,
    pub(crate) location: Option<Location>,
    /// The length when it was opened. What a running agent appends later is not read.
    pub(crate) length: u64,
    pub(crate) extent: Extent,
    pub(crate) warnings: Vec<String>,
    file: File,
}

impl Input {
    /// Opens a stored session.
    pub fn open(location: &Location) -> Result<Input, Error> {
        let name = location.to_string();
        let file = File::open(&location.path).map_err(Error::io(&name))?;
        let metadata = file.metadata().map_err(Error::io(&name))?;
        if !metadata.is_file() {
            return Input::from_stream(&name, file);
        }
        Input::new(name, Some(location.clone()), file, metadata.len())
    }

    /// Copies a stream to an unnamed temporary file, since history is settled only at its end.
    pub fn from_stream(name: &str, stream: impl Read) -> Result<Input, Error> {
        let (file, length, outcome) = spool(stream).map_err(Error::io(name))?;
        outcome.map_err(Error::io(name))?;
        Input::new(name.to_owned(), None, file, length)
    }

    fn new(
        name: String,
        location: Option<Location>,
        file: File,
        length: u64,
    ) -> Result<Input, Error> {
        let (extent, warnings) = (Extent::Whole, Vec::new());
        let mut input = Input { name, location, length, extent, warnings, file };
        if input.head(ZSTD_MAGIC.len())? == ZSTD_MAGIC {
            input.decompress().map_err(Error::io(&input.name))?;
        }
        Ok(input)
    }

    /// A damaged archive still gives everything before the damage.
    fn decompress(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        let (file, length, outcome) = spool(zstd::Decoder::new(&self.file)?)?;
        match outcome {
            Err(error) if length == 0 || error.kind() == io::ErrorKind::StorageFull => {
                return Err(error);
            }
            Err(error) => self.warnings.push(format!("{}: read only in part: {error}", self.name)),
            Ok(()) => {}
        }
        (self.file, self.length) = (file, length);
        Ok(())
    }

    /// Reads the session. The agent is detected from the content unless it is given.
    pub fn read(&self, agent: Option<Agent>) -> Result<Session, Error> {
        let agent = agent.map_or_else(|| self.agent(), Ok)?;
        let mut session = (agent.reader().read)(self)?.finish(agent, self.location.clone());
        session.warnings.splice(..0, self.warnings.iter().cloned());
        let has_spoken = session.events.iter().any(|event| matches!(event.what, What::Said { .. }));
        if session.first_words().is_none() && !has_spoken {
            let damage = session.warnings.first().map(|warning| format!(" ({warning})"));
            return Err(Error::NoTurns {
                name: self.name.clone(),
                agent,
                damage: damage.unwrap_or_default(),
            });
        }
        Ok(session)
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.location.as_ref().map(|location| location.path.as_path())
    }

    /// The first bytes, or fewer if the input is shorter.
    pub(crate) fn head(&self, count: usize) -> Result<Vec<u8>, Error> {
        let mut head = vec![0; count];
        let read = self.read_at(0, &mut head).map_err(Error::io(&self.name))?;
        head.truncate(read);
        Ok(head)
    }

    /// Fills the buffer from an offset, and returns less only at the end. Threads may share it.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let left = usize::try_from(self.length.saturating_sub(offset)).unwrap_or(usize::MAX);
        let wanted = buffer.len().min(left);
        let mut filled = 0;
        while filled < wanted {
            match read_at(&self.file, offset + filled as u64, &mut buffer[filled..wanted]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

/// Returns the copy, its length, and whether the stream was read to its end.
fn spool(mut stream: impl Read) -> io::Result<(File, u64, io::Result<()>)> {
    let mut file = tempfile::tempfile().map_err(|error| {
        let folder = std::env::temp_dir();
        io::Error::new(error.kind(), format!("no temporary file in {}: {error}", folder.display()))
    })?;
    let outcome = io::copy(&mut stream, &mut file).map(drop);
    let length = file.metadata()?.len();
    Ok((file, length, outcome))
}
