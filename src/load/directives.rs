//! The predicates that load files, and that ask about loading.

use std::path::Path;

use super::consult::run_goal;
use super::locate::locate;
use super::{Loader, Source, When, clauses, consult, library};
use crate::builtins::{Flags, Setting, among, path_text};
use crate::machine::{Goal, Machine, builtins};
use crate::term::{Atom, Attributes, Cell, Error, Result, atom};

builtins! {
    /// consult(:Files) is det.
    /// Loads a file or a list of files. Loading one again replaces its clauses.
    impure callback "consult"(m, files: Cell) { load_all(m, files, When::Always) }

    /// [+File|+Files] is det.
    /// The same as consult/1.
    impure callback "[|]"(m, file: Cell, files: Cell) {
        let files = m.heap.cons(file, files);
        load_all(m, files, When::Always)
    }

    /// ensure_loaded(:Files) is det.
    /// Like consult/1, for the files that are not loaded yet.
    impure callback "ensure_loaded"(m, files: Cell) { load_all(m, files, When::NotLoaded) }

    /// load_files(:Files) is det.
    /// The same as consult/1.
    impure callback "load_files"(m, files: Cell) { load_all(m, files, When::Always) }

    /// load_files(:Files, +Options) is det.
    /// Like consult/1. With `if(not_loaded)` or `if(changed)`, like ensure_loaded/1.
    impure callback "load_files"(m, files: Cell, options: Cell) {
        let options = Setting::list(&m.heap, options, "load_option")?;
        let is_conditional = options.iter().any(|option| option.name == "if" && option.value != atom!("true").into());
        load_all(m, files, if is_conditional { When::NotLoaded } else { When::Always })
    }

    /// unload_file(+File) is det.
    /// Removes the clauses that File gave.
    impure det "unload_file"(m, file: Cell) {
        if let Some(Source::File(path)) = locate(m, file)? {
            let name = m.heap.atoms.intern(&path.to_string_lossy());
            if m.loader().loading.iter().all(|loading| loading.name != name && loading.origin.file != name) {
                clauses::unload(m, name);
                m.loader().loaded.shift_remove(&name);
            }
        }
        Ok(true)
    }

    /// make is det.
    /// Loads again the files that have changed.
    impure callback "make"(m) {
        for (name, module) in changed_files(m) {
            let source = Source::File(m.heap.atoms.text(name).into());
            consult(m, module, source, When::Always, None)?;
        }
        Ok(true)
    }

    /// initialization(:Goal) is det.
    /// Runs Goal once its file is loaded.
    impure callback "initialization"(m, goal: Goal) { initialization(m, goal, "after_load") }

    /// initialization(:Goal, +When) is det.
    /// Runs Goal `now`, `after_load`, or as the `main` program, after which the command halts.
    impure callback "initialization"(m, goal: Goal, when: Atom) {
        let when = m.heap.atoms.text(when).to_owned();
        initialization(m, goal, &when)
    }

    /// style_check(+Change) is det.
    /// `-singleton` and `-discontiguous` turn those warnings off for the rest of the file; `+` turns them on.
    impure det "style_check"(m, change: Cell) {
        let change = Setting::read(&m.heap, change, "style_name")?;
        let style = change.word(&m.heap)?;
        let style = ["singleton", "discontiguous"].into_iter().find(|&known| known == style);
        let silenced = &mut m.loader().silenced;
        style.map(|style| if change.name == "-" { silenced.insert(style) } else { silenced.remove(style) });
        Ok(true)
    }

    /// encoding(+Encoding) is det.
    /// Does nothing, since a file's encoding is found from its bytes.
    impure det "encoding"(_m, _encoding: Atom) { Ok(true) }

    /// '$has_library'(+Name) is semidet.
    pure det "$has_library"(m, name: Cell) {
        let name = path_text(&m.heap, name)?;
        Ok(library::find(&name).is_some() || library::is_built_in(&name))
    }

    /// source_file(:Head, -File) is semidet.
    /// File defines the predicate of Head.
    impure det "source_file"(m, head: Goal, file: Cell) {
        let (functor, _) = m.heap.as_callable(head.term).expect("a goal is callable");
        let found = m.db.resolve(head.module, functor).and_then(|id| m.db[id].file);
        Ok(found.is_some_and(|found| m.heap.unify(file, found.into())))
    }

    /// source_file(?File) is nondet.
    /// File is the full path of a loaded file.
    impure nondet "source_file"(m, file: Cell) {
        let files = m.loader().loaded.iter().filter(|(_, loaded)| !loaded.is_embedded);
        let rows = files.map(|(&name, _)| [name.into()]).collect();
        Ok(among(&mut m.heap, [file], rows))
    }

    /// source_location(-File, -Line) is semidet.
    /// The term being loaded starts there.
    impure det "source_location"(m, file: Cell, line: Cell) {
        let Some(origin) = m.loader().loading.last().map(|loading| loading.origin) else { return Ok(false) };
        Ok(m.heap.unify(file, origin.file.into()) && m.heap.unify(line, Cell::int(origin.line.into())))
    }

    /// prolog_load_context(?Key, ?Value) is nondet.
    /// Tells the `module`, `source`, `file` or `directory` being loaded.
    impure nondet "prolog_load_context"(m, key: Cell, value: Cell) {
        let (heap, loader) = (&mut m.heap, m.state.get::<Loader>());
        let mut values = vec![("module", loader.source_module())];
        if let Some(loading) = loader.loading.last() {
            let file = Path::new(heap.atoms.text(loading.origin.file));
            let directory = file.parent().unwrap_or(file).to_string_lossy().into_owned();
            values.extend([("source", loading.name), ("file", loading.origin.file)]);
            values.push(("directory", heap.atoms.intern(&directory)));
        }
        let rows = values.into_iter().map(|(key, value)| [heap.atom(key), value.into()]).collect();
        Ok(among(heap, [key, value], rows))
    }
}

/// Loads one source or a list of them, for a callback builtin.
pub fn load_all(m: &mut Machine, files: Cell, when: When) -> Result<bool> {
    let (module, files) = m.heap.strip_module(m.context, files);
    let is_list = files == Cell::NIL || m.heap.uncons(files).is_some();
    let files = if is_list { m.heap.list_items(files)? } else { vec![files] };
    for file in files.into_iter().map(|file| m.root(file)).collect::<Vec<_>>() {
        let (module, file) = m.heap.strip_module(module, m.rooted(file));
        if let Some(source) = locate(m, file)? {
            consult(m, module, source, when, None)?;
        }
    }
    Ok(true)
}

/// The files saved since they were loaded, or whose included files were, each with the module to load from.
pub fn changed_files(m: &mut Machine) -> indexmap::IndexMap<Atom, Atom> {
    let saved: Vec<_> =
        m.loader().loaded.iter().filter_map(|(&name, file)| Some((name, file.modified?))).collect();
    let mut changed = indexmap::IndexMap::new();
    for (name, then) in saved {
        let path = m.heap.atoms.text(name).to_owned();
        let now = m.streams().gate.metadata(path.as_ref()).and_then(|found| found.modified());
        if now.is_ok_and(|now| now != then) {
            let loaded = &m.loader().loaded;
            let includers = std::iter::successors(Some(name), |name| loaded.get(name)?.includer);
            let top = includers.take(loaded.len()).last().and_then(|top| loaded.get_key_value(&top));
            changed.extend(top.map(|(&top, file)| (top, file.context)));
        }
    }
    changed
}

fn initialization(m: &mut Machine, goal: Goal, when: &str) -> Result<bool> {
    let qualified = m.heap.compound(atom!(":"), &[goal.module.into(), goal.term]);
    let (record, location) = (m.heap.record(qualified, Attributes::Drop), m.loader().location());
    match (when, m.loader().loading.last_mut()) {
        ("main", _) => Flags::store(m, "main_goal", record)?,
        ("after_load" | "program", Some(loading)) => loading.postponed.push((record, location)),
        ("after_load" | "program" | "now", _) => run_goal(m, goal.module, goal.term, location)?,
        _ => return Err(Error::domain("initialization_type", when.to_owned())),
    }
    Ok(true)
}
