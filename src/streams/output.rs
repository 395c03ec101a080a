//! Output streams.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use super::Position;

const BUFFER_SIZE: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffering {
    Full,
    Line,
    None,
}

enum Sink {
    Memory,
    File(File),
    Host(Box<dyn Write + Send>),
}

pub struct Output {
    sink: Sink,
    buffer: String,
    pub position: Position,
    pub buffering: Buffering,
    /// Each character goes out as one byte: the stream is binary, or in Latin-1.
    pub single_bytes: bool,
}

impl Output {
    fn new(sink: Sink, buffering: Buffering) -> Self {
        Output { sink, buffer: String::new(), position: Position::default(), buffering, single_bytes: false }
    }

    pub fn to_memory() -> Self {
        Output::new(Sink::Memory, Buffering::Full)
    }

    pub fn to_file(file: File) -> Self {
        Output::new(Sink::File(file), Buffering::Full)
    }

    pub fn to_host(writer: Box<dyn Write + Send>, buffering: Buffering) -> Self {
        Output::new(Sink::Host(writer), buffering)
    }

    #[inline]
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        if self.single_bytes && !encoding_rs::mem::is_str_latin1(text) {
            return Err(io::Error::other("a character does not fit the encoding of the stream"));
        }
        self.position.advance(text);
        self.buffer.push_str(text);
        let due = match self.buffering {
            _ if self.buffer.len() >= BUFFER_SIZE => true,
            Buffering::Full => false,
            Buffering::Line => text.contains('\n'),
            Buffering::None => true,
        };
        if due { self.flush() } else { Ok(()) }
    }

    /// Hands on what is buffered. On an error that text is dropped, so the error is raised once.
    pub fn flush(&mut self) -> io::Result<()> {
        let writer: &mut dyn Write = match &mut self.sink {
            _ if self.buffer.is_empty() => return Ok(()),
            Sink::Memory => return Ok(()),
            Sink::File(file) => file,
            Sink::Host(writer) => writer,
        };
        let written = if self.single_bytes {
            writer.write_all(&encoding_rs::mem::encode_latin1_lossy(&self.buffer))
        } else {
            writer.write_all(self.buffer.as_bytes())
        };
        self.buffer.clear();
        written.and_then(|()| writer.flush())
    }

    /// How many bytes of text the stream holds in memory.
    pub fn held(&self) -> usize {
        self.buffer.len()
    }

    /// What was written to a stream in memory.
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.buffer)
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    pub fn seek(&mut self, position: Position) -> io::Result<()> {
        self.flush()?;
        let Sink::File(file) = &mut self.sink else { return Err(io::ErrorKind::NotSeekable.into()) };
        file.seek(SeekFrom::Start(if self.single_bytes { position.chars } else { position.bytes } as u64))?;
        self.position = position;
        Ok(())
    }
}

impl Drop for Output {
    /// A last resort: closing and halting flush first, and report the errors.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
