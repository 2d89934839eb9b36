//! Takes a file out of its wrapping: zstd, a ZIP archive or UTF-16.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use encoding_rs::{CoderResult, Encoding, UTF_16BE, UTF_16LE};

use super::{Bytes, Input};
use crate::{Error, document};

const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const MAGIC_LENGTH: usize = 24;
/// A session has no size limit, but zstd can grow 30,000-fold and so fill the disk.
const MOST_GROWTH: u64 = 1000;
/// Up to this size, any growth is harmless.
const ALWAYS_UNPACKED: u64 = 256 << 20;

impl Input {
    pub(super) fn unpack(&mut self) -> Result<(), Error> {
        self.magic = self.head(MAGIC_LENGTH)?;
        if self.magic.starts_with(ZSTD_MAGIC) {
            let limit = self.length.saturating_mul(MOST_GROWTH).max(ALWAYS_UNPACKED);
            self.rewrite(|file, copy| {
                io::copy(&mut zstd::Decoder::new(file)?.take(limit.saturating_add(1)), copy)
                    .map(drop)
            })?;
            if self.length > limit {
                return Err(Error::Inflated { name: self.name.clone() });
            }
        } else if self.magic.starts_with(ZIP_MAGIC) {
            self.rewrite(conversations)?;
            if self.length > document::LIMIT {
                return Err(Error::TooLarge { name: self.name.clone() });
            } else if self.length == 0 {
                return Err(Error::NotAnExport { name: self.name.clone() });
            }
        }
        match utf_16(&self.magic) {
            Some(encoding) => self.rewrite(|file, copy| transcode(encoding, file, copy)),
            None => Ok(()),
        }
    }

    /// Replaces the content with a converted copy. Damage still leaves everything before it.
    fn rewrite(
        &mut self,
        convert: impl FnOnce(&File, &mut File) -> io::Result<()>,
    ) -> Result<(), Error> {
        let Bytes::File(file) = &mut self.bytes else { return Ok(()) };
        file.rewind().map_err(Error::io(&self.name))?;
        let (copy, length, outcome) = spool(&self.name, |copy| convert(file, copy))?;
        match outcome {
            Err(source) if length == 0 => {
                return Err(Error::Unpack { name: self.name.clone(), source });
            }
            Err(error) => self.warnings.push(format!("{}: read only in part: {error}", self.name)),
            Ok(()) => {}
        }
        (self.bytes, self.length) = (Bytes::File(copy), length);
        self.magic = self.head(MAGIC_LENGTH)?;
        Ok(())
    }
}

pub(super) fn is_packed(magic: &[u8]) -> bool {
    magic.starts_with(ZSTD_MAGIC) || magic.starts_with(ZIP_MAGIC) || utf_16(magic).is_some()
}

/// Returns an unnamed temporary file, its length, and whether `write` got to its end.
pub(super) fn spool(
    name: &str,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(File, u64, io::Result<()>), Error> {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let no_room =
        |source| Error::Temporary { name: name.to_owned(), folder: std::env::temp_dir(), source };
    let mut file = tempfile::tempfile().map_err(no_room)?;
    match write(&mut file) {
        // Reading what did fit would pass an old part of the session off as its end.
        Err(error) if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
            Err(no_room(error))
        }
        outcome => {
            let length = file.metadata().map_err(no_room)?.len();
            Ok((file, length, outcome))
        }
    }
}

/// Copies a data export's `conversations.json`. The numbered parts of a large one become an
/// array of arrays.
fn conversations(file: &File, copy: &mut File) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(file)?;
    let is_wanted = |index: &usize| {
        let path = archive.name_for_index(*index).and_then(Result::ok).unwrap_or_default();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let number = name.strip_prefix("conversations").and_then(|name| name.strip_suffix(".json"));
        number.is_some_and(|number| number.chars().all(|c| c == '-' || c.is_ascii_digit()))
    };
    let parts: Vec<usize> = (0..archive.len()).filter(is_wanted).collect();
    let mut room = document::LIMIT + 1;
    for (count, &index) in parts.iter().enumerate() {
        let part = archive.by_index(index)?;
        if part.size() >= room {
            // A sparse file of that size is refused at once, with nothing unpacked.
            return copy.set_len(document::LIMIT + 1);
        }
        if parts.len() > 1 {
            copy.write_all(if count == 0 { b"[" } else { b"," })?;
        }
        room -= io::copy(&mut part.take(room), copy)?;
    }
    if parts.len() > 1 { copy.write_all(b"]") } else { Ok(()) }
}

/// With no byte order mark, UTF-16 shows in the zero beside each letter of the opening.
fn utf_16(magic: &[u8]) -> Option<&'static Encoding> {
    let zeros_at = |parity| {
        magic.len() >= 8
            && magic[..8].iter().zip(0..).all(|(b, at)| (*b == 0) == (at % 2 == parity))
    };
    match magic {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if zeros_at(1) => Some(UTF_16LE),
        _ if zeros_at(0) => Some(UTF_16BE),
        _ => None,
    }
}

fn transcode(encoding: &'static Encoding, mut file: &File, copy: &mut File) -> io::Result<()> {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let (mut raw, mut decoded) = (vec![0; 64 << 10], vec![0; 128 << 10]);
    loop {
        let count = file.read(&mut raw)?;
        // A unit of two bytes grows to three at most, so the output always has room.
        let (result, _, written, _) =
            decoder.decode_to_utf8(&raw[..count], &mut decoded, count == 0);
        debug_assert_eq!(result, CoderResult::InputEmpty);
        copy.write_all(&decoded[..written])?;
        if count == 0 {
            return Ok(());
        }
    }
}
