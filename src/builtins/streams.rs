//! Opening, choosing, inspecting and closing streams.

use std::fs::OpenOptions;
use std::io;
use std::path::Path;

use super::io::{Io, directed, file_error, stream_term};
use super::solutions::among;
use super::text::{Setting, Text, any_text, boolean};
use crate::machine::{Arg, Machine, builtins};
use crate::streams::{
    Buffering, Channel, EofAction, Gate, Input, Output, Position, Stream, StreamId, Streams,
};
use crate::term::{Atom, Cell, Error, Heap, Result, View};

builtins! {
    /// open(+File, +Mode, -Stream) is det.
    /// Opens File to `read`, `write`, `append` or `update`.
    impure det "open"(m, file: Cell, mode: Cell, stream: Cell) { open(m, file, mode, stream, Cell::NIL) }

    /// open(+File, +Mode, -Stream, +Options) is det.
    /// Like open/3, with the options `alias/1`, `type/1`, `eof_action/1`, `encoding/1` and `reposition/1`.
    impure det "open"(m, file: Cell, mode: Cell, stream: Cell, options: Cell) { open(m, file, mode, stream, options) }

    /// open_string(+Text, -Stream) is det.
    /// Stream reads Text.
    impure det "open_string"(m, text: Text, stream: Cell) {
        let id = m.streams().add(Input::from_text(text.to_string()).into());
        Ok(unify_stream(&mut m.heap, stream, id))
    }

    /// open_null_stream(-Stream) is det.
    /// Stream discards what is written to it.
    impure det "open_null_stream"(m, stream: Cell) {
        let id = m.streams().add(Output::to_host(Box::new(io::sink()), Buffering::Full).into());
        Ok(unify_stream(&mut m.heap, stream, id))
    }

    /// close(+Stream) is det.
    /// Flushes and closes Stream.
    impure det "close"(m, stream: StreamId) { Ok(close(m.streams(), stream).map(|()| true)?) }

    /// close(+Stream, +Options) is det.
    /// Like close/1. With `force(true)`, errors are ignored.
    impure det "close"(m, stream: Cell, options: Cell) {
        let mut force = false;
        for option in Setting::list(&m.heap, options, "close_option")? {
            force = if option.name == "force" { option.flag(&m.heap)? } else { return Err(option.refused()) };
        }
        let stream = StreamId::read(m, stream)?;
        Ok(close(m.streams(), stream).map(|()| true).or_else(|error| if force { Ok(true) } else { Err(error) })?)
    }

    /// current_input(?Stream) is semidet.
    /// Stream is the one that read/1 and its kin use.
    impure det "current_input"(m, stream: Cell) { is_current(m.streams().current_input, m, stream) }

    /// current_output(?Stream) is semidet.
    /// Stream is the one that write/1 and its kin use.
    impure det "current_output"(m, stream: Cell) { is_current(m.streams().current_output, m, stream) }

    /// set_input(+Stream) is det.
    /// Makes Stream the current input.
    impure det "set_input"(m, stream: Cell) {
        m.streams().current_input = directed(m, stream, true)?;
        Ok(true)
    }

    /// set_output(+Stream) is det.
    /// Makes Stream the current output.
    impure det "set_output"(m, stream: Cell) {
        m.streams().current_output = directed(m, stream, false)?;
        Ok(true)
    }

    /// flush_output is det.
    /// Sends on what the current output holds.
    impure det "flush_output"(m) { flush(m.streams().current_output, m) }

    /// flush_output(+Stream) is det.
    /// Sends on what Stream holds.
    impure det "flush_output"(m, stream: Cell) { flush(directed(m, stream, false)?, m) }

    /// at_end_of_stream is semidet.
    /// The current input has nothing left.
    impure det "at_end_of_stream"(m) { at_end(m.streams().current_input, m) }

    /// at_end_of_stream(+Stream) is semidet.
    /// Stream has nothing left.
    impure det "at_end_of_stream"(m, stream: StreamId) { at_end(stream, m) }

    /// is_stream(@Term) is semidet.
    /// Term is an open stream or the alias of one.
    impure det "is_stream"(m, term: Cell) { Ok(StreamId::read(m, term).is_ok()) }

    /// stream_property(?Stream, ?Property) is nondet.
    /// Stream is open and has Property, such as `alias(A)`, `mode(M)`, `file_name(F)` or `position(P)`.
    impure nondet "stream_property"(m, stream: Cell, property: Cell) {
        let only = (!stream.is_var()).then(|| open_stream(m, stream)).transpose()?;
        let (heap, streams) = (&mut m.heap, &m.state.get::<Io>().streams);
        let name = heap.as_callable(property).map(|(functor, _)| heap.atoms.text(functor.name()));
        if !property.is_var() && !name.is_some_and(|name| PROPERTIES.split(' ').any(|known| known == name)) {
            return Err(Error::domain("stream_property", property));
        }
        let mut rows = Vec::new();
        for (id, open) in streams.iter().filter(|&(id, _)| only.is_none_or(|only| only == id)) {
            let term = if only.is_some() { stream } else { stream_term(heap, id) };
            rows.extend(properties(heap, streams, id, open).into_iter().map(|property| [term, property]));
        }
        Ok(among(heap, [stream, property], rows))
    }

    /// set_stream(+Stream, +Property) is det.
    /// Sets `alias(A)`, `buffer(B)`, `type(T)`, `eof_action(A)`, `encoding(E)` or `line_position(N)`.
    impure det "set_stream"(m, stream: StreamId, property: Cell) {
        let property = Setting::read(&m.heap, property, "stream_property")?;
        configure(&m.heap, &mut m.state.get::<Io>().streams, stream, &property).map(|()| true)
    }

    /// set_stream_position(+Stream, +Position) is det.
    /// Takes a file back, or forward, to a Position given by stream_property/2.
    impure det "set_stream_position"(m, stream: Cell, position: Cell) {
        let id = StreamId::read(m, stream)?;
        let target = read_position(&mut m.heap, position)?;
        match m.streams().get_mut(id).map(|stream| &mut stream.channel) {
            Some(Channel::In(input)) if input.can_seek() => {
                input.seek(target)?.then_some(true).ok_or_else(|| Error::domain("stream_position", position))
            }
            Some(Channel::Out(output)) if output.can_seek() => Ok(output.seek(target).map(|()| true)?),
            _ => Err(Error::permission("reposition", "stream", stream)),
        }
    }

    /// stream_position_data(+Field, +Position, -Value) is semidet.
    /// Value is the `char_count`, `line_count`, `line_position` or `byte_count` of Position.
    pure det "stream_position_data"(m, field: Text, position: Cell, value: Cell) {
        let Position { chars, line, column, bytes } = read_position(&mut m.heap, position)?;
        let fields = [("char_count", chars), ("line_count", line), ("line_position", column), ("byte_count", bytes)];
        Ok(fields.iter().any(|&(name, count)| name == &*field && m.heap.unify(value, count.into())))
    }

    /// line_count(+Stream, -Line) is det.
    /// Stream stands on this Line, counting from 1.
    impure det "line_count"(m, stream: StreamId, line: Cell) { Ok(measure(m, stream, line, |at| at.line)) }

    /// line_position(+Stream, -Column) is det.
    /// Stream stands in this Column, counting from 0.
    impure det "line_position"(m, stream: StreamId, column: Cell) { Ok(measure(m, stream, column, |at| at.column)) }

    /// character_count(+Stream, -Count) is det.
    /// Count characters have gone through Stream.
    impure det "character_count"(m, stream: StreamId, count: Cell) { Ok(measure(m, stream, count, |at| at.chars)) }

    /// prompt(-Old, +New) is semidet.
    /// Reads and sets what is shown when a program waits for the terminal.
    impure det "prompt"(m, old: Cell, new: Cell) {
        let current = m.heap.atom(&m.state.get::<Io>().streams.prompt);
        let same = m.heap.unify(old, current);
        if same {
            m.streams().prompt = Text::read(m, new)?.to_string();
        }
        Ok(same)
    }

    /// prompt1(+Prompt) is det.
    /// Writes Prompt if the standard input is a terminal.
    impure det "prompt1"(m, prompt: Text) {
        let streams = m.streams();
        if streams.get(StreamId::USER_INPUT).is_some_and(|input| input.terminal) {
            streams.write(StreamId::USER_OUTPUT, &prompt)?;
        }
        Ok(true)
    }
}

const PROPERTIES: &str =
    "file_name mode input output alias position end_of_stream eof_action reposition type encoding tty buffer";
const EOF_ACTIONS: [(&str, EofAction); 3] =
    [("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
const BUFFERINGS: [(&str, Buffering); 3] =
    [("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
const TYPES: [(&str, bool); 2] = [("text", false), ("binary", true)];

fn open(m: &mut Machine, file: Cell, mode: Cell, stream: Cell, options: Cell) -> Result<bool> {
    let options = Setting::list(&m.heap, options, "stream_option")?;
    let name = Atom::read(m, mode)?;
    let (heap, streams) = (&mut m.heap, &mut m.state.get::<Io>().streams);
    let known =
        ["read", "write", "append", "update"].into_iter().find(|&known| known == heap.atoms.text(name));
    let mode = known.ok_or_else(|| Error::domain("io_mode", mode))?;
    let path = match heap.view(file) {
        View::Var(_) => return Err(Error::instantiation()),
        _ => any_text(heap, file).map_err(|_| Error::domain("source_sink", file))?.into_owned(),
    };
    if !stream.is_var() {
        return Err(Error::uninstantiation(stream));
    }
    // Options are checked first, since opening may empty the file.
    let (mut binary, mut single_bytes) = (false, false);
    for option in &options {
        match option.name.as_str() {
            "type" => binary = option.choice(heap, &TYPES)?,
            "encoding" => single_bytes = is_single_bytes(option.word(heap)?),
            "eof_action" => _ = option.choice(heap, &EOF_ACTIONS)?,
            "buffer" => _ = option.choice(heap, &BUFFERINGS)?,
            "line_position" => _ = option.count()?,
            "alias" if streams.named(option.word(heap)?).is_some() => {
                return Err(Error::permission("open", "source_sink", heap.term("alias", &[option.value])));
            }
            "reposition" if option.flag(heap)? && mode == "append" => {
                return Err(Error::permission(
                    "open",
                    "source_sink",
                    heap.term("reposition", &[option.value]),
                ));
            }
            _ => {}
        }
    }
    let opened = open_file(&streams.gate, Path::new(&path), mode, binary || single_bytes);
    let opened = opened.map_err(|error| file_error(&error, "open", "source_sink", file))?;
    let id = streams.add(Stream { mode, binary, ..opened });
    options.iter().try_for_each(|option| configure(heap, streams, id, option))?;
    Ok(unify_stream(heap, stream, id))
}

fn open_file(gate: &Gate, path: &Path, mode: &str, single_bytes: bool) -> io::Result<Stream> {
    let stream: Stream = if mode == "read" {
        let file = gate.open(path)?;
        let kind = file.metadata()?.file_type();
        if kind.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if kind.is_file() {
            Input::from_file(file, single_bytes)?.into()
        } else {
            Input::from_reader(Box::new(file), single_bytes).into()
        }
    } else {
        let file = gate
            .open_for_writing(path, OpenOptions::new().truncate(mode == "write").append(mode == "append"))?;
        let mut output = Output::to_file(file);
        output.single_bytes = single_bytes;
        output.into()
    };
    Ok(Stream { file_name: Some(gate.absolute(path)?.to_string_lossy().into_owned()), ..stream })
}

fn is_single_bytes(encoding: &str) -> bool {
    matches!(encoding, "octet" | "iso_latin_1" | "ascii")
}

/// Applies an option. One that means nothing for this stream is ignored.
fn configure(heap: &Heap, streams: &mut Streams, id: StreamId, option: &Setting) -> Result<()> {
    if option.name == "alias" {
        streams.add_alias(option.word(heap)?, id);
    }
    let Some(stream) = streams.get_mut(id) else { return Ok(()) };
    if option.name == "type" {
        stream.binary = option.choice(heap, &TYPES)?;
    }
    match (option.name.as_str(), &mut stream.channel) {
        ("eof_action", Channel::In(input)) => input.eof_action = option.choice(heap, &EOF_ACTIONS)?,
        ("buffer", Channel::Out(output)) => output.buffering = option.choice(heap, &BUFFERINGS)?,
        ("line_position", Channel::Out(output)) => output.position.column = option.count()?,
        ("type" | "encoding", Channel::Out(output)) => {
            output.flush()?;
            output.single_bytes = stream.binary
                || if option.name == "type" {
                    output.single_bytes
                } else {
                    is_single_bytes(option.word(heap)?)
                };
        }
        _ => {}
    }
    Ok(())
}

fn close(streams: &mut Streams, id: StreamId) -> io::Result<()> {
    match streams.remove(id) {
        Some(mut stream) => stream.flush(),
        None => streams.get_mut(id).map_or(Ok(()), Stream::flush),
    }
}

fn flush(stream: StreamId, m: &mut Machine) -> Result<bool> {
    m.streams().output(stream)?.flush()?;
    Ok(true)
}

fn at_end(stream: StreamId, m: &mut Machine) -> Result<bool> {
    let streams = m.streams();
    Ok(streams.input(stream).is_ok() && streams.peek_char(stream)?.is_none())
}

fn unify_stream(heap: &mut Heap, term: Cell, id: StreamId) -> bool {
    let stream = stream_term(heap, id);
    heap.unify(term, stream)
}

fn open_stream(m: &mut Machine, term: Cell) -> Result<StreamId> {
    StreamId::read(m, term).map_err(|_| Error::domain("stream", term))
}

fn is_current(current: StreamId, m: &mut Machine, term: Cell) -> Result<bool> {
    Ok(if term.is_var() {
        unify_stream(&mut m.heap, term, current)
    } else {
        open_stream(m, term)? == current
    })
}

fn measure(m: &mut Machine, stream: StreamId, wanted: Cell, field: fn(Position) -> usize) -> bool {
    let count = m.streams().get(stream).map(|stream| field(stream.position()));
    count.is_some_and(|count| m.heap.unify(wanted, count.into()))
}

pub fn position_term(heap: &mut Heap, Position { chars, line, column, bytes }: Position) -> Cell {
    heap.term("$stream_position", &[chars, line, column, bytes].map(Cell::from))
}

fn read_position(heap: &mut Heap, term: Cell) -> Result<Position> {
    let name = heap.atoms.intern("$stream_position");
    let counts = heap.matches(term, name).map(|counts| counts.map(|count| count.as_int()?.try_into().ok()));
    match counts {
        Some([Some(chars), Some(line), Some(column), Some(bytes)]) => {
            Ok(Position { chars, line, column, bytes })
        }
        _ if term.is_var() => Err(Error::instantiation()),
        _ => Err(Error::domain("stream_position", term)),
    }
}

pub fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, known)| *known == value).map_or("", |(name, _)| name)
}

fn properties(heap: &mut Heap, streams: &Streams, id: StreamId, stream: &Stream) -> Vec<Cell> {
    let mut words = vec![("mode", stream.mode), ("type", name_of(&TYPES, stream.binary))];
    words.push(("encoding", if stream.binary { "octet" } else { "utf8" }));
    words.extend(stream.file_name.as_deref().map(|name| ("file_name", name)));
    words.extend(streams.aliases(id).map(|alias| ("alias", alias)));
    words.extend(stream.terminal.then_some(("tty", "true")));
    let (direction, can_seek) = match &stream.channel {
        Channel::In(input) => {
            let at_end = input.available().is_empty() && !input.may_grow();
            words.push((
                "end_of_stream",
                if input.past_end {
                    "past"
                } else if at_end {
                    "at"
                } else {
                    "not"
                },
            ));
            words.push(("eof_action", name_of(&EOF_ACTIONS, input.eof_action)));
            ("input", input.can_seek())
        }
        Channel::Out(output) => {
            words.extend([("buffer", name_of(&BUFFERINGS, output.buffering)), ("eof_action", "reset")]);
            ("output", output.can_seek())
        }
    };
    let mut values: Vec<_> = words.into_iter().map(|(name, word)| (name, heap.atom(word))).collect();
    values.extend([("reposition", boolean(can_seek)), ("position", position_term(heap, stream.position()))]);
    let mut properties = vec![heap.atom(direction)];
    properties.extend(values.into_iter().map(|(name, value)| heap.term(name, &[value])));
    properties
}
