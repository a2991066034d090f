//! The file under an archive that is being written.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

/// It reports its first failure, and from then on only keeps count. An archive that is dropped half written tries to
/// finish itself, and would print to the terminal if the full disk failed it again.
pub struct Output<'a> {
    file: Option<BufWriter<&'a File>>,
    position: u64,
    length: u64,
}

impl<'a> Output<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file: Some(BufWriter::new(file)), position: 0, length: 0 }
    }

    /// Returns the file's length.
    pub fn finish(self) -> io::Result<u64> {
        let mut file = self.file.ok_or_else(|| io::Error::other("a part of it could not be written"))?;
        file.flush().map(|()| self.length)
    }

    fn attempt(&mut self, action: impl FnOnce(&mut BufWriter<&'a File>) -> io::Result<()>) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), action).inspect_err(|_| self.file = None)
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes))?;
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}

impl Seek for Output<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.length.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|file| file.seek(SeekFrom::Start(position)).map(drop))?;
            self.position = position;
        }
        Ok(position)
    }
}
