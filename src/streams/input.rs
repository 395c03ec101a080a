//! Input streams. Both kinds hold text: a binary stream has one character for each byte.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, UTF_8};

use super::Position;

const CHUNK: usize = 1 << 16;

/// The text of a file, in whichever encoding it was saved.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // Short Latin-1 texts pass for Big5 without the hint. A byte order mark overrides the guess.
    match detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(&bytes).0 {
        // A large file is not held twice.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).expect("they are the text")
        }
        text => text.into_owned(),
    }
}

/// What reading does once the end of the stream has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EofAction {
    Error,
    EofCode,
    Reset,
}

/// Bytes that arrive over time. Without a decoder, each is a character.
struct Source {
    reader: Box<dyn Read + Send>,
    decoder: Option<Decoder>,
    ended: bool,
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
        Input { source: Some(Source { reader, decoder, ended: false }), ..Input::from_text(String::new()) }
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
        let mut chunk = vec![0; CHUNK];
        let length = loop {
            match source.reader.read(&mut chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        source.ended = length == 0;
        match &mut source.decoder {
            Some(decoder) => {
                self.text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or(0));
                let _ = decoder.decode_to_string(&chunk[..length], &mut self.text, false);
            }
            None => self.text.extend(chunk[..length].iter().copied().map(char::from)),
        }
        Ok(!source.ended)
    }

    /// Notes that the end was reported. A terminal can be read again after Ctrl-D.
    pub fn pass_end(&mut self) {
        match &mut self.source {
            Some(source) if self.eof_action == EofAction::Reset => source.ended = false,
            _ => self.past_end = true,
        }
    }

    #[inline]
    pub fn position(&self) -> Position {
        self.position
    }

    pub fn can_seek(&self) -> bool {
        self.source.is_none()
    }

    /// Goes back or forward to `position`, and says whether it is one of this stream.
    pub fn seek(&mut self, position: Position) -> bool {
        let valid = self.can_seek() && self.text.is_char_boundary(position.bytes);
        if valid {
            (self.offset, self.position, self.past_end) = (position.bytes, position, false);
        }
        valid
    }
}
