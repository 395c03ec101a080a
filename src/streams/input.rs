//! Input streams. Both kinds hold text: a binary stream has one character for each byte.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Take};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::Position;

const CHUNK: usize = 1 << 16;

/// The encoding in which a file was saved. A byte order mark overrides it in decoding.
fn guess_encoding(mut file: impl BufRead) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    loop {
        let chunk = file.fill_buf()?;
        let length = chunk.len();
        detector.feed(chunk, length == 0);
        if length == 0 {
            // Short Latin-1 texts pass for Big5 without the hint.
            return Ok(detector.guess(Some(b"fr"), Utf8Detection::Allow));
        }
        file.consume(length);
    }
}

/// The text of a file, in whichever encoding it was saved.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    Ok(match guess_encoding(&bytes[..])?.decode(&bytes).0 {
        // A large file is not held twice.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).expect("they are the text")
        }
        text => text.into_owned(),
    })
}

/// What reading does once the end of the stream has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EofAction {
    Error,
    EofCode,
    Reset,
}

enum Supply {
    /// A terminal, a pipe or the host, whose bytes arrive over time.
    Flow(Box<dyn Read + Send>),
    /// A file, up to the length that it had when it was opened.
    File(Take<File>),
}

/// The bytes still to come. Without a decoder, each is a character.
struct Source {
    supply: Supply,
    decoder: Option<Decoder>,
    ended: bool,
}

impl Source {
    /// Appends some more to `text`. A file gives up to `wanted` bytes.
    fn read(&mut self, text: &mut String, wanted: usize) -> io::Result<()> {
        let mut chunk = Vec::with_capacity(CHUNK);
        match &mut self.supply {
            Supply::Flow(reader) => {
                chunk.resize(CHUNK, 0);
                let length = loop {
                    match reader.read(&mut chunk) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => {}
                        result => break result?,
                    }
                };
                chunk.truncate(length);
                self.ended = length == 0;
            }
            Supply::File(file) => {
                if file.take(wanted as u64).read_to_end(&mut chunk)? == 0 && file.limit() > 0 {
                    return Err(io::Error::other("the file was shortened while it was being read"));
                }
                self.ended = file.limit() == 0;
            }
        }
        // A terminal may go on after its end.
        let is_last = self.ended && matches!(self.supply, Supply::File(_));
        match &mut self.decoder {
            Some(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or(0));
                let _ = decoder.decode_to_string(&chunk, text, is_last);
            }
            None => text.push_str(&encoding_rs::mem::decode_latin1(&chunk)),
        }
        Ok(())
    }
}

pub struct Input {
    text: String,
    /// How much of `text` has been consumed.
    offset: usize,
    source: Option<Source>,
    position: Position,
    pub eof_action: EofAction,
    pub past_end: bool,
}

impl Input {
    /// A stream whose whole text is known, and which can therefore be repositioned.
    pub fn from_text(text: String) -> Self {
        let position = Position::default();
        Input { text, offset: 0, source: None, position, eof_action: EofAction::Error, past_end: false }
    }

    pub fn from_reader(reader: Box<dyn Read + Send>, binary: bool) -> Self {
        let decoder = (!binary).then(|| UTF_8.new_decoder());
        Input::from_source(Source { supply: Supply::Flow(reader), decoder, ended: false })
    }

    /// A regular file. A short one is read at once, and any other as far as needed.
    pub fn from_file(mut file: File, binary: bool) -> io::Result<Self> {
        // The files of the system under `/proc` claim to be empty.
        let length = file.metadata()?.len();
        if length <= CHUNK as u64 {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            let text =
                if binary { encoding_rs::mem::decode_latin1(&bytes).into_owned() } else { decode(bytes)? };
            return Ok(Input::from_text(text));
        }
        let decoder = if binary {
            None
        } else {
            Some(guess_encoding(BufReader::with_capacity(CHUNK, &file))?.new_decoder())
        };
        file.rewind()?;
        Ok(Input::from_source(Source { supply: Supply::File(file.take(length)), decoder, ended: false }))
    }

    fn from_source(source: Source) -> Self {
        Input { source: Some(source), ..Input::from_text(String::new()) }
    }

    /// The text that has arrived and is not yet consumed.
    #[inline]
    pub fn available(&self) -> &str {
        &self.text[self.offset..]
    }

    #[inline]
    pub fn consume(&mut self, length: usize) {
        self.position.advance(&self.text[self.offset..self.offset + length]);
        self.offset += length;
    }

    /// How many bytes of text the stream holds in memory.
    pub fn held(&self) -> usize {
        self.text.len()
    }

    pub fn may_grow(&self) -> bool {
        self.source.as_ref().is_some_and(|source| !source.ended)
    }

    /// Waits for more text, and says whether the stream goes on.
    pub fn fill(&mut self) -> io::Result<bool> {
        let Some(source) = self.source.as_mut().filter(|source| !source.ended) else { return Ok(false) };
        self.text.drain(..std::mem::take(&mut self.offset));
        // Doubling keeps the search for the end of a huge term linear.
        let (held, wanted) = (self.text.len(), self.text.len().max(CHUNK));
        source.read(&mut self.text, wanted)?;
        Ok(!source.ended || self.text.len() > held)
    }

    /// Notes that the end was reported. A terminal can be read again after Ctrl-D.
    pub fn pass_end(&mut self) {
        match &mut self.source {
            Some(Source { supply: Supply::Flow(_), ended, .. }) if self.eof_action == EofAction::Reset => {
                *ended = false
            }
            _ => self.past_end = true,
        }
    }

    #[inline]
    pub fn position(&self) -> Position {
        self.position
    }

    pub fn can_seek(&self) -> bool {
        !matches!(self.source, Some(Source { supply: Supply::Flow(_), .. }))
    }

    /// Goes back or forward to `position`, and says whether it is one of this stream.
    pub fn seek(&mut self, position: Position) -> io::Result<bool> {
        let place = |input: &Input| {
            let offset = position.bytes.checked_sub(input.position.bytes - input.offset)?;
            input.text.is_char_boundary(offset).then_some(offset)
        };
        if place(self).is_none() {
            self.hold_whole_file()?;
        }
        let Some(offset) = place(self) else { return Ok(false) };
        (self.offset, self.position, self.past_end) = (offset, position, false);
        Ok(true)
    }

    /// A position counts the bytes of the text, which only decoding from the start can find in the file.
    fn hold_whole_file(&mut self) -> io::Result<()> {
        let Some(Source { supply: Supply::File(file), decoder, .. }) = &self.source else { return Ok(()) };
        let mut again = file.get_ref().try_clone()?;
        let length = again.stream_position()? + file.limit();
        again.rewind()?;
        let decoder = decoder.as_ref().map(|decoder| decoder.encoding().new_decoder());
        let (mut source, mut text) =
            (Source { supply: Supply::File(again.take(length)), decoder, ended: false }, String::new());
        while !source.ended {
            source.read(&mut text, CHUNK)?;
        }
        (self.offset, self.text, self.source) = (text.floor_char_boundary(self.position.bytes), text, None);
        Ok(())
    }
}
