//! An engine's streams, and its gate to the world outside. Nothing here touches the process's own
//! standard streams: the host supplies them.

mod gate;
mod input;
mod output;
mod position;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

pub use gate::{Gate, Grant};
pub use input::{EofAction, Input, decode};
pub use output::{Buffering, Output};
pub use position::{Position, column_after};

/// The host's ends of `user_input`, `user_output` and `user_error`.
pub struct Console {
    /// What `user_input` reads.
    pub input: Box<dyn Read + Send>,
    /// Where `user_output` goes.
    pub output: Box<dyn Write + Send>,
    /// Where `user_error` goes.
    pub error: Box<dyn Write + Send>,
    /// A person types the input, so reading it shows a prompt.
    pub input_is_terminal: bool,
    /// A person watches the output, so it goes out line by line and may be coloured.
    pub output_is_terminal: bool,
}

impl Default for Console {
    fn default() -> Self {
        Console {
            input: Box::new(io::empty()),
            output: Box::new(io::sink()),
            error: Box::new(io::sink()),
            input_is_terminal: false,
            output_is_terminal: false,
        }
    }
}

/// Never reused, so a closed stream stays closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(pub u64);

impl StreamId {
    pub const USER_INPUT: Self = StreamId(0);
    pub const USER_OUTPUT: Self = StreamId(1);
    pub const USER_ERROR: Self = StreamId(2);

    pub fn is_standard(self) -> bool {
        self <= Self::USER_ERROR
    }
}

pub enum Channel {
    In(Input),
    Out(Output),
}

pub struct Stream {
    pub channel: Channel,
    /// `read`, `write`, `append` or `update`.
    pub mode: &'static str,
    pub binary: bool,
    pub terminal: bool,
    pub file_name: Option<String>,
}

impl From<Input> for Stream {
    fn from(input: Input) -> Self {
        Stream { channel: Channel::In(input), mode: "read", binary: false, terminal: false, file_name: None }
    }
}

impl From<Output> for Stream {
    fn from(output: Output) -> Self {
        Stream {
            channel: Channel::Out(output),
            mode: "append",
            binary: false,
            terminal: false,
            file_name: None,
        }
    }
}

impl Stream {
    #[inline]
    pub fn is_input(&self) -> bool {
        matches!(self.channel, Channel::In(_))
    }
    pub fn position(&self) -> Position {
        match &self.channel {
            Channel::In(input) => input.position(),
            Channel::Out(output) => output.position,
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.channel {
            Channel::In(_) => Ok(()),
            Channel::Out(output) => output.flush(),
        }
    }
}

pub struct Streams {
    open: BTreeMap<StreamId, Stream>,
    aliases: Vec<(String, StreamId)>,
    opened: u64,
    pub current_input: StreamId,
    pub current_output: StreamId,
    /// Shown when a program waits for the terminal at the start of a line.
    pub prompt: String,
    pub gate: Gate,
}

const STANDARD_ALIASES: [(&str, StreamId); 3] = [
    ("user_input", StreamId::USER_INPUT),
    ("user_output", StreamId::USER_OUTPUT),
    ("user_error", StreamId::USER_ERROR),
];

impl Default for Streams {
    fn default() -> Self {
        Streams::new(Console::default(), Gate::default())
    }
}

impl Streams {
    pub fn new(console: Console, gate: Gate) -> Self {
        let mut streams = Streams {
            open: BTreeMap::new(),
            aliases: STANDARD_ALIASES.map(|(alias, id)| (alias.to_owned(), id)).into(),
            opened: 0,
            current_input: StreamId::USER_INPUT,
            current_output: StreamId::USER_OUTPUT,
            prompt: "|: ".to_owned(),
            gate,
        };
        let mut input = Input::from_reader(console.input, false);
        input.eof_action = EofAction::Reset;
        let buffering = if console.output_is_terminal { Buffering::Line } else { Buffering::Full };
        let output = Output::to_host(console.output, buffering);
        streams.add(Stream { terminal: console.input_is_terminal, ..input.into() });
        streams.add(Stream { terminal: console.output_is_terminal, ..output.into() });
        streams.add(Output::to_host(console.error, Buffering::None).into());
        streams
    }

    pub fn add(&mut self, stream: Stream) -> StreamId {
        let id = StreamId(self.opened);
        self.opened += 1;
        self.open.insert(id, stream);
        id
    }

    /// Takes a stream out of the table, unless it is a standard one. The caller flushes it.
    pub fn remove(&mut self, id: StreamId) -> Option<Stream> {
        if id.is_standard() {
            return None;
        }
        self.aliases.retain(|&(_, named)| named != id);
        if self.current_input == id {
            self.current_input = StreamId::USER_INPUT;
        }
        if self.current_output == id {
            self.current_output = StreamId::USER_OUTPUT;
        }
        self.open.remove(&id)
    }

    #[inline]
    pub fn get(&self, id: StreamId) -> Option<&Stream> {
        self.open.get(&id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: StreamId) -> Option<&mut Stream> {
        self.open.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (StreamId, &Stream)> {
        self.open.iter().map(|(&id, stream)| (id, stream))
    }

    /// The latest stream to be given this alias.
    pub fn named(&self, alias: &str) -> Option<StreamId> {
        self.aliases.iter().rev().find(|(name, _)| name == alias).map(|&(_, id)| id)
    }

    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter(move |&&(_, named)| named == id).map(|(name, _)| name.as_str())
    }

    pub fn add_alias(&mut self, alias: &str, id: StreamId) {
        self.aliases.retain(|(name, named)| (name.as_str(), *named) != (alias, id));
        self.aliases.push((alias.to_owned(), id));
    }

    #[inline]
    pub fn input(&mut self, id: StreamId) -> io::Result<&mut Input> {
        match self.get_mut(id) {
            Some(Stream { channel: Channel::In(input), .. }) => Ok(input),
            _ => Err(io::Error::other("the stream is not open for reading")),
        }
    }

    #[inline]
    pub fn output(&mut self, id: StreamId) -> io::Result<&mut Output> {
        match self.get_mut(id) {
            Some(Stream { channel: Channel::Out(output), .. }) => Ok(output),
            _ => Err(io::Error::other("the stream is not open for writing")),
        }
    }

    /// Output and errors keep their order where both reach the same screen.
    #[inline]
    pub fn write(&mut self, id: StreamId, text: &str) -> io::Result<()> {
        if id == StreamId::USER_ERROR {
            self.flush_console()?;
        }
        self.output(id)?.write(text)
    }

    pub fn flush_console(&mut self) -> io::Result<()> {
        self.output(StreamId::USER_OUTPUT)?.flush()
    }

    /// How many bytes of text the streams hold in memory.
    pub fn held(&self) -> usize {
        let held = |stream: &Stream| match &stream.channel {
            Channel::In(input) => input.held(),
            Channel::Out(output) => output.held(),
        };
        let aliases = self.aliases.iter().map(|(alias, _)| size_of::<(String, StreamId)>() + alias.len());
        self.open.values().map(|stream| size_of::<Stream>() + held(stream)).chain(aliases).sum()
    }

    /// Flushes every stream, and gives the first error.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let results: Vec<_> = self.open.values_mut().map(Stream::flush).collect();
        results.into_iter().collect()
    }

    /// Waits for more input, and says whether the stream goes on. The user first sees the question.
    pub fn fill(&mut self, id: StreamId) -> io::Result<bool> {
        if id != StreamId::USER_INPUT {
            return self.input(id)?.fill();
        }
        let typed = self.get(id).is_some_and(|stream| stream.terminal);
        let prompt = self.prompt.clone();
        let screen = self.output(StreamId::USER_OUTPUT)?;
        if typed && screen.position.column == 0 {
            screen.write(&prompt)?;
        }
        screen.flush()?;
        if typed {
            screen.position.column = 0;
        }
        self.input(id)?.fill()
    }

    #[inline]
    pub fn peek_char(&mut self, id: StreamId) -> io::Result<Option<char>> {
        loop {
            let next = self.input(id)?.available().chars().next();
            if next.is_some() || !self.fill(id)? {
                return Ok(next);
            }
        }
    }

    #[inline]
    pub fn next_char(&mut self, id: StreamId) -> io::Result<Option<char>> {
        loop {
            let input = self.input(id)?;
            if let Some(c) = input.available().chars().next() {
                input.consume(c.len_utf8());
                return Ok(Some(c));
            }
            if !self.fill(id)? {
                self.input(id)?.pass_end();
                return Ok(None);
            }
        }
    }

    /// Consumes up to the first character that `stops`, and that character, which is given apart.
    pub fn read_until(
        &mut self,
        id: StreamId,
        mut stops: impl FnMut(char) -> bool,
    ) -> io::Result<(String, Option<char>)> {
        let mut text = String::new();
        loop {
            let input = self.input(id)?;
            let available = input.available();
            let stop = available.char_indices().find(|&(_, c)| stops(c));
            text.push_str(&available[..stop.map_or(available.len(), |(at, _)| at)]);
            input.consume(stop.map_or(available.len(), |(at, c)| at + c.len_utf8()));
            if stop.is_some() || !self.fill(id)? {
                return Ok((text, stop.map(|(_, c)| c)));
            }
        }
    }
}
