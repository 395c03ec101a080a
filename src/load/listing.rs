//! Showing clauses as source text.

use crate::builtins::{Io, Setting, TextOut, defined, letter_labels, named_variables};
use crate::compile::{Origin, PredId};
use crate::database::{ClauseId, Definition};
use crate::machine::{Machine, builtins};
use crate::syntax::{Ending, Labels, Layout, Lexer, WriteOptions};
use crate::term::{Atom, Cell, Error, Functor, Part, Result, atom};

builtins! {
    /// listing is det.
    /// Writes every predicate of the module.
    impure det "listing"(m) {
        let module = m.context;
        for (_, functor) in defined(m, module.into(), None, None) {
            if let Some(id) = m.db.resolve(module, functor).filter(|&id| m.db[id].module == module) {
                list(m, id)?;
            }
        }
        Ok(true)
    }

    /// listing(:Which) is det.
    /// Writes the clauses of the predicates that `Name`, `Name/Arity` or a list of these stands for.
    impure callback "listing"(m, which: Cell) {
        let (module, which) = m.heap.strip_module(m.context, which);
        let is_list = which == Cell::NIL || m.heap.uncons(which).is_some();
        let items = if is_list { m.heap.list_items(which)? } else { vec![which] };
        for item in items.into_iter().map(|item| m.root(item)).collect::<Vec<_>>() {
            for id in named(m, module, m.rooted(item))? {
                list(m, id)?;
            }
        }
        Ok(true)
    }

    /// portray_clause(@Clause) is det.
    /// Writes Clause as listing/1 does, with a full stop.
    impure det "portray_clause"(m, clause: Cell) { portray(TextOut::current(m)?, m, clause, Labels::new()) }

    /// portray_clause(+Stream, @Clause) is det.
    /// Like portray_clause/1, to Stream.
    impure det "portray_clause"(m, stream: TextOut, clause: Cell) { portray(stream, m, clause, Labels::new()) }

    /// portray_clause(+Stream, @Clause, +Options) is det.
    /// Like portray_clause/2, with the option `variable_names/1`.
    impure det "portray_clause"(m, stream: TextOut, clause: Cell, options: Cell) {
        let options = Setting::list(&m.heap, options, "write_option")?;
        let names = options.iter().find(|option| option.name == "variable_names");
        let names = names.map(|names| named_variables(&m.heap, names)).transpose()?;
        portray(stream, m, clause, names.unwrap_or_default())
    }
}

/// The predicates that a name, an indicator or a head stands for. This may run Prolog.
fn named(m: &mut Machine, module: Atom, which: Cell) -> Result<Vec<PredId>> {
    let (module, which) = m.heap.strip_module(module, which);
    let indicator = |name, extra| {
        let [name, arity] = m.heap.matches(which, name)?;
        Some((name.as_atom()?, arity.as_int().map(|arity| (arity as usize).saturating_add(extra))))
    };
    let (name, arity) =
        match (indicator(atom!("/"), 0).or(indicator(atom!("//"), 2)), m.heap.as_callable(which)) {
            (Some(indicated), _) => indicated,
            (_, Some((functor, args))) => (functor.name(), (!args.is_empty()).then_some(args.len())),
            _ => return Err(Error::expected("predicate_indicator", which)),
        };
    let own = defined(m, module.into(), Some(name), arity);
    let mut found: Vec<_> =
        own.into_iter().filter_map(|(_, functor)| m.db.resolve(module, functor)).collect();
    let which = m.root(which);
    if found.is_empty() {
        for count in
            (0..=crate::machine::MAX_BUILTIN_ARITY).filter(|&count| arity.is_none_or(|arity| arity == count))
        {
            found.extend(m.resolve_or_autoload(module, Functor::new(name, count))?);
        }
    }
    found.sort_by_key(|&id| m.db[id].functor.arity());
    if found.is_empty() { Err(Error::existence("procedure", m.rooted(which))) } else { Ok(found) }
}

fn list(m: &mut Machine, id: PredId) -> Result<bool> {
    let (stream, predicate) = (TextOut::current(m)?, &m.db[id]);
    let indicator = Part::Procedure(predicate.module, predicate.functor).to_term(&mut m.heap);
    let headings = [
        (matches!(predicate.definition, Definition::Builtin(_)), "%   Built in:"),
        (predicate.definition == Definition::Dynamic, ":- dynamic"),
        (predicate.is_multifile, ":- multifile"),
    ];
    let clauses: Vec<ClauseId> = predicate.clauses.iter().map(|(clause, _)| clause).collect();
    let indicator = crate::builtins::term_text(m, indicator, &WriteOptions::writeq());
    let headings: String = headings
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, words)| format!("{words} {indicator}.\n"))
        .collect();
    if !headings.is_empty() {
        stream.put(m, &(headings + "\n"))?;
    }
    for clause in clauses {
        let (mark, clause) = (m.heap.mark(), &m.db[id].clauses[clause]);
        let (term, origin) = (clause.content.instantiate(&mut m.heap), clause.origin);
        let (term, names) =
            origin.and_then(|origin| as_written(m, origin, term)).unwrap_or((term, Labels::new()));
        portray(stream, m, term, names)?;
        m.heap.undo_to(mark);
    }
    stream.put(m, "\n")
}

/// The clause with its author's names for the variables, unless loading has changed it.
fn as_written(m: &mut Machine, origin: Origin, clause: Cell) -> Option<(Cell, Labels)> {
    let (text, io) = (m.source_text(origin.file)?, m.state.peek::<Io>()?);
    let text = text.get(origin.offset as usize..)?;
    let parsed = io.syntax.parse(&mut m.heap, &mut Lexer::new(text, 0), Ending::FullStop).ok()??;
    let names = parsed.variables.iter().map(|(&name, variable)| (variable.cell, name.to_owned()));
    m.heap.is_variant(parsed.term, clause).then(|| (parsed.term, names.collect()))
}

fn portray(stream: TextOut, m: &mut Machine, clause: Cell, names: Labels) -> Result<bool> {
    let mut labels = letter_labels(&m.heap, clause);
    labels.extend(names);
    let text = Layout {
        heap: &m.heap,
        ops: &m.state.peek::<Io>().expect("the stream is in it").syntax.ops,
        options: WriteOptions { spaced: true, labels, ..WriteOptions::writeq() },
        is_goal_argument: &|functor, index| is_goal_argument(m, functor, index),
    }
    .clause(clause);
    stream.put(m, &text)
}

fn is_goal_argument(m: &Machine, functor: Functor, index: usize) -> bool {
    let Some(predicate) = m.db.resolve(atom!("user"), functor).map(|id| &m.db[id]) else { return false };
    let Definition::Builtin(builtin) = predicate.definition else {
        return predicate.meta_arguments.contains(&(index as u16));
    };
    let modes = m.builtins()[builtin.0 as usize].help.split(['(', ',']).nth(1 + index);
    modes.is_some_and(|mode| mode.trim_start().starts_with(':') && !mode.contains(":Clause"))
}
