//! The table by which `read/1` replaces characters outside quotes.

use std::collections::BTreeMap;

use super::io::Io;
use super::solutions::among;
use crate::machine::{Machine, Out, builtins};
use crate::streams::{Channel, StreamId};
use crate::syntax::atom_of;

#[derive(Default)]
pub struct Conversions {
    pub are_on: bool,
    table: BTreeMap<char, char>,
}

builtins! {
    /// char_conversion(+From, +To) is det.
    /// While the flag `char_conversion` is on, read/1 takes From for To outside quotes.
    impure det "char_conversion"(m, from: char, to: char) {
        m.state.get::<Conversions>().table.insert(from, to);
        Ok(true)
    }

    /// current_char_conversion(?From, ?To) is nondet.
    /// read/1 takes From for To. An unbound From ranges over the characters that are converted.
    impure nondet "current_char_conversion"(m, from: Out<char>, to: Out<char>) {
        let table = &m.state.get::<Conversions>().table;
        let pairs: Vec<_> = match from.given {
            Some(c) => vec![[c, *table.get(&c).unwrap_or(&c)]],
            None => table.iter().map(|(&from, &to)| [from, to]).filter(|[from, to]| from != to).collect(),
        };
        let rows = pairs.into_iter().map(|pair| pair.map(|c| atom_of(&mut m.heap, c))).collect();
        Ok(among(&mut m.heap, [from.cell, to.cell], rows))
    }
}

/// What the stream holds, character for character once converted, if any conversion applies.
pub fn converted_clause(m: &Machine, stream: StreamId) -> Option<String> {
    let table = &m.state.peek::<Conversions>().filter(|found| found.are_on && !found.table.is_empty())?.table;
    let Channel::In(input) = &m.state.peek::<Io>()?.streams.get(stream)?.channel else { return None };
    let (mut text, mut quote, mut chars) = (String::new(), None, input.available().chars());
    // A quote that is itself the result of a conversion protects nothing.
    let mut is_protected = false;
    while let Some(original) = chars.next() {
        let c = if is_protected { original } else { *table.get(&original).unwrap_or(&original) };
        let takes_next = if quote.is_some() { c == '\\' } else { c == '\'' && text.ends_with('0') };
        text.push(c);
        if takes_next {
            text.extend(chars.next());
        } else if quote == Some(c) {
            (quote, is_protected) = (None, false);
        } else if quote.is_none() && "'\"`".contains(c) {
            (quote, is_protected) = (Some(c), c == original);
        }
    }
    Some(text)
}
