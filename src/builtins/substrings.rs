//! Joining, splitting and searching text.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::solutions::each_item;
use super::text::{Text, any_text, atomic_text, char_count, ensure_text_room, push_atomic_text, unify_text};
use super::write::deliver;
use crate::machine::{Arg, Machine, Solutions, builtins};
use crate::syntax::TextAs;
use crate::term::{Cell, Error, Heap, Result, signal};

builtins! {
    /// atom_concat(?Front, ?Back, ?Atom) is nondet.
    /// Atom is Front followed by Back.
    pure nondet "atom_concat"(m, front: Cell, back: Cell, whole: Cell) {
        concat(&mut m.heap, [front, back, whole], TextAs::Atom)
    }

    /// string_concat(?Front, ?Back, ?String) is nondet.
    /// String is Front followed by Back.
    pure nondet "string_concat"(m, front: Cell, back: Cell, whole: Cell) {
        concat(&mut m.heap, [front, back, whole], TextAs::String)
    }

    /// atomic_list_concat(+List, -Atom) is det.
    /// Atom is the atomic items of List, end to end.
    pure long "atomic_list_concat"(m, list: Cell, atom: Cell) {
        let text = join(&m.heap, list, "")?;
        Ok(unify_text(&mut m.heap, atom, &text, TextAs::Atom))
    }

    /// atomic_list_concat(?List, +Separator, ?Atom) is semidet.
    /// Atom is the items of List with Separator between them. Splits Atom if List is not ground.
    pure long "atomic_list_concat"(m, list: Cell, separator: Text, atom: Cell) {
        let heap = &mut m.heap;
        if atom.is_var() || heap.is_ground(list) {
            let text = join(heap, list, &separator)?;
            return Ok(unify_text(heap, atom, &text, TextAs::Atom));
        }
        if separator.is_empty() {
            return Err(Error::domain("non_empty_atom", ""));
        }
        let text = CompactString::from(atomic_text(heap, atom)?);
        let parts: SmallVec<Cell, 16> = match *separator.as_bytes() {
            [only] => text.split(|c| c == char::from(only)).map(|part| heap.atom(part)).collect(),
            _ => text.split(&*separator).map(|part| heap.atom(part)).collect(),
        };
        let parts = heap.list(&parts);
        Ok(heap.unify(list, parts))
    }

    /// split_string(+String, +Separators, +Padding, -Parts) is det.
    /// Parts are the strings between the characters of Separators, with those of Padding trimmed off.
    pure long "split_string"(m, string: Text, separators: Text, padding: Text, parts: Cell) {
        let is_padding = |c| padding.chars().any(|other| other == c);
        let mut found = SmallVec::<Cell, 16>::new();
        let mut rest = Some(string.trim_end_matches(is_padding));
        while let Some(text) = rest.map(|text| text.trim_start_matches(is_padding)) {
            signal::give_way();
            let split = text.split_once(|c| separators.chars().any(|other| other == c));
            found.push(m.heap.string(split.map_or(text, |(part, _)| part).trim_end_matches(is_padding)));
            rest = split.map(|(_, rest)| rest);
        }
        let found = m.heap.list(&found);
        Ok(m.heap.unify(parts, found))
    }

    /// normalize_space(+Output, +Text) is det.
    /// Writes Text with single spaces between its words to a stream, `atom(A)`, `string(S)` or `codes(Cs)`.
    impure det "normalize_space"(m, output: Cell, text: Text) {
        deliver(m, output, &text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is nondet.
    /// Part is Length characters of Atom, with Before characters before it and After after it.
    pure nondet "sub_atom"(m, atom: Cell, before: Cell, length: Cell, after: Cell, part: Cell) {
        sub_text(m, atom, [before, length, after], part, TextAs::Atom)
    }

    /// sub_string(+String, ?Before, ?Length, ?After, ?Part) is nondet.
    /// Like sub_atom/5, where Part is a string.
    pure nondet "sub_string"(m, string: Cell, before: Cell, length: Cell, after: Cell, part: Cell) {
        sub_text(m, string, [before, length, after], part, TextAs::String)
    }

    /// sub_atom_icasechk(+Atom, ?Before, +Part) is semidet.
    /// Part first occurs in Atom after Before characters, whatever the case of the letters.
    pure det "sub_atom_icasechk"(m, atom: Text, before: Cell, part: Text) {
        let (text, part) = (atom.to_lowercase(), part.to_lowercase());
        Ok(occurrences(text.into(), part).any(|found| m.heap.unify(before, found.into())))
    }
}

fn join(heap: &Heap, list: Cell, separator: &str) -> Result<CompactString> {
    let (mut text, end) = (CompactString::default(), heap.list_end(list).tail);
    if end != Cell::NIL {
        return Err(if end.is_var() { Error::instantiation() } else { Error::wrong_type("list", list) });
    }
    for (index, item) in heap.items(list).enumerate() {
        signal::give_way();
        if index > 0 && !separator.is_empty() {
            text.push_str(separator);
        }
        push_atomic_text(&mut text, heap, item).ok_or_else(|| Error::expected("atomic", item))?;
        ensure_text_room(heap, text.len())?;
    }
    Ok(text)
}

fn concat(heap: &mut Heap, terms: [Cell; 3], kind: TextAs) -> Result<Solutions> {
    let mut joined = CompactString::default();
    if terms[..2].iter().all(|&part| push_atomic_text(&mut joined, heap, part).is_some())
        && !terms[2].is_compound()
    {
        ensure_text_room(heap, joined.len())?;
        return Ok(unify_text(heap, terms[2], &joined, kind).into());
    }
    let given = |term: Cell| (!term.is_var()).then(|| atomic_text(heap, term)).transpose();
    let (wanted, text) = match (given(terms[0])?, given(terms[1])?, given(terms[2])?) {
        (_, _, None) => return Err(Error::instantiation()),
        (Some(front), _, Some(whole)) => (terms[1], whole.strip_prefix(&*front).map(str::to_owned)),
        (None, Some(back), Some(whole)) => (terms[0], whole.strip_suffix(&*back).map(str::to_owned)),
        (None, None, Some(whole)) => {
            let whole = whole.into_owned();
            let cuts: Vec<usize> = (0..=whole.len()).filter(|&at| whole.is_char_boundary(at)).collect();
            return Ok(each_item(cuts.into_iter(), move |heap, args: [Cell; 5], at| {
                unify_text(heap, args[0], &whole[..at], kind) && unify_text(heap, args[1], &whole[at..], kind)
            }));
        }
    };
    Ok(Solutions::Done(text.is_some_and(|text| unify_text(heap, wanted, &text, kind))))
}

/// After how many characters `part` occurs in `text`, overlaps included.
fn occurrences(text: Arc<str>, part: String) -> impl Iterator<Item = usize> {
    let (mut offset, mut counted) = (0, 0);
    std::iter::from_fn(move || {
        let rest = text.get(offset..)?;
        let (skipped, found) = rest.split_at(rest.find(&part)?);
        let before = counted + skipped.chars().count();
        offset += skipped.len() + found.chars().next().map_or(1, char::len_utf8);
        counted = before + 1;
        Some(before)
    })
}

/// The characters of `text` in this range. It has `total` of them.
fn slice(text: &str, total: usize, range: Range<usize>) -> &str {
    if total == text.len() {
        return &text[range];
    }
    let skip = |text: &str, count| text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
    let rest = &text[skip(text, range.start)..];
    &rest[..skip(rest, range.len())]
}

fn sub_text(m: &mut Machine, whole: Cell, counts: [Cell; 3], part: Cell, kind: TextAs) -> Result<Solutions> {
    let mut given = |count: Cell| (!count.is_var()).then(|| usize::read(m, count)).transpose();
    let (before, length, after) = (given(counts[0]), given(counts[1]), given(counts[2]));
    let heap = &mut m.heap;
    let text = if kind == TextAs::Atom { atomic_text(heap, whole)? } else { any_text(heap, whole)? };
    let sought = (!part.is_var()).then(|| atomic_text(heap, part)).transpose()?;
    let total = char_count(&text);
    let (before, after) = (before?, after?);
    let length = length?.or(sought.as_ref().map(|sought| sought.chars().count()));
    let Some(free) = [before, length, after].into_iter().flatten().try_fold(total, usize::checked_sub) else {
        return Ok(Solutions::Done(false));
    };
    let unify_counts = move |heap: &mut Heap, counts: &[Cell], range: &Range<usize>| {
        let values = [range.start, range.len(), total - range.end];
        counts.iter().zip(values).all(|(&count, value)| heap.unify(count, value.into()))
    };
    let ranges: Box<dyn Iterator<Item = Range<usize>> + Send> = match (before, length, after, sought) {
        (Some(_), Some(_), ..) | (Some(_), _, Some(_), _) | (_, Some(_), Some(_), _) => {
            let start = before.unwrap_or(free);
            let range = start..start + length.unwrap_or(free);
            let found = CompactString::from(slice(&text, total, range.clone()));
            return Ok(Solutions::Done(
                unify_counts(heap, &counts, &range) && unify_text(heap, part, &found, kind),
            ));
        }
        (_, Some(length), _, Some(sought)) => {
            let starts = occurrences(Arc::from(&*text), sought.into_owned());
            return Ok(each_item(starts, move |heap, args: [Cell; 5], start| {
                unify_counts(heap, &args[1..4], &(start..start + length))
            }));
        }
        (Some(start), ..) => Box::new((start..=total).map(move |end| start..end)),
        (_, Some(length), ..) => Box::new((0..=free).map(move |start| start..start + length)),
        (_, _, Some(_), _) => Box::new((0..=free).map(move |start| start..free)),
        _ => Box::new((0..=total).flat_map(move |start| (start..=total).map(move |end| start..end))),
    };
    let text = text.into_owned();
    let offsets: Option<Vec<usize>> =
        (total < text.len()).then(|| (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect());
    Ok(each_item(ranges, move |heap, args: [Cell; 5], range| {
        let found = &text[offsets.as_ref().map_or(range.clone(), |at| at[range.start]..at[range.end])];
        unify_counts(heap, &args[1..4], &range) && unify_text(heap, args[4], found, kind)
    }))
}
