//! What the builtins of input and output share: their state, and streams as arguments.

use std::io::{self, ErrorKind};

use super::text::ensure_text_room;
use crate::machine::{Arg, Machine};
use crate::streams::{Channel, EofAction, Stream, StreamId, Streams};
use crate::syntax::Syntax;
use crate::term::{Cell, Error, Fault, Heap, Part, Result, atom, signal};

/// The most that is written between two looks at the signal.
const PIECE_BYTES: usize = 16 << 10;

/// An engine's streams, and the syntax in which it reads and writes them.
#[derive(Default)]
pub struct Io {
    pub streams: Streams,
    pub syntax: Syntax,
    /// An empty buffer for text on its way to a stream.
    pub scratch: String,
}

impl Machine {
    #[inline]
    pub fn streams(&mut self) -> &mut Streams {
        &mut self.state.get::<Io>().streams
    }

    pub fn syntax(&mut self) -> &mut Syntax {
        &mut self.state.get::<Io>().syntax
    }
}

impl From<io::Error> for Error {
    #[cold]
    fn from(error: io::Error) -> Error {
        let action = match error.kind() {
            ErrorKind::PermissionDenied => Error::permission("access", "resource", "system"),
            // Nobody reads any more. The status is the one that a shell shows for `SIGPIPE`.
            ErrorKind::BrokenPipe => Fault::Halt(141).into(),
            _ => Error::formal("io_error", vec!["transfer".into(), "stream".into()]),
        };
        action.with_message(reason(&error))
    }
}

/// The error for an `action` that failed on a file.
pub fn file_error(
    error: &io::Error,
    action: &'static str,
    kind: &'static str,
    file: impl Into<Part>,
) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::existence(kind, file),
        _ => Error::permission(action, kind, file).with_message(reason(error)),
    }
}

fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

pub fn stream_term(heap: &mut Heap, id: StreamId) -> Cell {
    heap.compound(atom!("$stream"), &[Cell::int(id.0 as i64)])
}

/// The stream that a term stands for, even if it is closed.
pub fn as_stream_term(heap: &Heap, term: Cell) -> Option<StreamId> {
    let [id] = heap.matches(term, atom!("$stream"))?;
    Some(StreamId(id.as_int()?.try_into().ok()?))
}

/// An open stream, given as a stream term or by an alias.
impl Arg for StreamId {
    fn read(m: &mut Machine, cell: Cell) -> Result<Self> {
        let (streams, term) = (&m.state.get::<Io>().streams, m.heap.deref(cell));
        let id = match term.as_atom().map(|alias| m.heap.atoms.text(alias)) {
            Some("current_output") => Some(streams.current_output),
            Some("current_input") => Some(streams.current_input),
            Some(alias) => streams.named(alias),
            None if term.is_var() => return Err(Error::instantiation()),
            None => {
                Some(as_stream_term(&m.heap, term).ok_or_else(|| Error::domain("stream_or_alias", term))?)
            }
        };
        id.filter(|&id| streams.get(id).is_some()).ok_or_else(|| Error::existence("stream", term))
    }
}

/// A stream that is open for input or for output, and holds text or bytes.
#[derive(Clone, Copy)]
pub struct Port<const INPUT: bool, const BINARY: bool>(pub StreamId);

pub type TextIn = Port<true, false>;
pub type TextOut = Port<false, false>;
pub type BytesIn = Port<true, true>;
pub type BytesOut = Port<false, true>;

impl<const INPUT: bool, const BINARY: bool> Arg for Port<INPUT, BINARY> {
    fn read(m: &mut Machine, cell: Cell) -> Result<Self> {
        if let Some(id) = as_stream_term(&m.heap, cell)
            && let Some(stream) = m.streams().get(id)
            && stream.is_input() == INPUT
            && Self::fault(stream).is_none()
        {
            return Ok(Port(id));
        }
        let id = directed(m, cell, INPUT)?;
        m.streams()
            .get(id)
            .and_then(Self::fault)
            .map_or(Ok(Port(id)), |kind| Err(Error::permission(direction(INPUT), kind, cell)))
    }
}

impl<const INPUT: bool, const BINARY: bool> Port<INPUT, BINARY> {
    #[inline]
    pub fn current(m: &mut Machine) -> Result<Self> {
        let streams = m.streams();
        let id = if INPUT { streams.current_input } else { streams.current_output };
        let Some(kind) = streams.get(id).and_then(Self::fault) else { return Ok(Port(id)) };
        Err(Error::permission(direction(INPUT), kind, stream_term(&mut m.heap, id)))
    }

    /// Why the stream cannot be used, in the words of the standard.
    #[inline]
    fn fault(stream: &Stream) -> Option<&'static str> {
        match &stream.channel {
            _ if stream.binary != BINARY => Some(if BINARY { "text_stream" } else { "binary_stream" }),
            Channel::In(input) if input.past_end && input.eof_action == EofAction::Error => {
                Some("past_end_of_stream")
            }
            _ => None,
        }
    }
}

impl<const BINARY: bool> Port<false, BINARY> {
    #[inline]
    pub fn put(self, m: &mut Machine, text: &str) -> Result<bool> {
        ensure_text_room(&m.heap, text.len())?;
        if text.len() > PIECE_BYTES || m.unwritten.is_some() {
            return self.put_in_pieces(m, text);
        }
        let streams = m.streams();
        streams.write(self.0, text)?;
        let held = streams.output(self.0)?.held();
        ensure_text_room(&m.heap, held).map(|()| true)
    }

    /// A terminal may take minutes to show a text, so this gives way in the middle.
    #[cold]
    fn put_in_pieces(self, m: &mut Machine, text: &str) -> Result<bool> {
        let unwritten = m.unwritten.take();
        let mut rest = unwritten.as_deref().unwrap_or(text);
        while !rest.is_empty() {
            if signal::is_raised() {
                m.unwritten = Some(rest.to_owned());
                signal::give_way();
            }
            let (piece, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            self.put(m, piece)?;
            rest = later;
        }
        Ok(true)
    }

    pub fn column(self, m: &mut Machine) -> usize {
        m.streams().get(self.0).map_or(0, |stream| stream.position().column)
    }
}

fn direction(input: bool) -> &'static str {
    if input { "input" } else { "output" }
}

/// An open stream of this direction. `user` stands for the standard one.
pub fn directed(m: &mut Machine, term: Cell, input: bool) -> Result<StreamId> {
    if m.heap.deref(term) == atom!("user").into() {
        return Ok(if input { StreamId::USER_INPUT } else { StreamId::USER_OUTPUT });
    }
    let id = StreamId::read(m, term)?;
    let is_input = m.streams().get(id).is_some_and(Stream::is_input);
    if is_input == input { Ok(id) } else { Err(Error::permission(direction(input), "stream", term)) }
}
