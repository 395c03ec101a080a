//! Modules: declaring them, and importing from them.

use super::locate::locate;
use super::{Loader, Problem, When, consult};
use crate::builtins::{among, declare_operators, read_operators};
use crate::compile::PredId;
use crate::database::{Definition, MAX_ARITY};
use crate::machine::{Arg, Machine, builtins};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result, atom};

builtins! {
    /// module(+Name, +Exports) is det.
    /// As the first directive of a file, puts its clauses in the module Name.
    impure det "module"(m, name: Atom, exports: Vec<Cell>) { declare_module(m, name, &exports).map(|()| true) }

    /// use_module(:Files) is det.
    /// Loads modules that are not loaded yet, and imports what they export.
    impure callback "use_module"(m, files: Cell) { super::directives::load_all(m, files, When::NotLoaded) }

    /// use_module(:File, +Imports) is det.
    /// Like use_module/1, for a list of `Name/Arity` and `Name/Arity as NewName`, or `except(List)`.
    impure callback "use_module"(m, file: Cell, imports: Cell) { use_module(m, file, Some(imports)).map(|_| true) }

    /// reexport(:File) is det.
    /// Like use_module/1, and exports the same predicates in turn.
    impure callback "reexport"(m, file: Cell) { reexport(m, file, None) }

    /// reexport(:File, +Imports) is det.
    /// Like use_module/2, and exports the same predicates in turn.
    impure callback "reexport"(m, file: Cell, imports: Cell) { reexport(m, file, Some(imports)) }

    /// export(:Predicates) is det.
    /// Adds to the exports of the module.
    impure det "export"(m, predicates: Cell) {
        for (module, functor) in super::declarations::indicators(m, predicates)? {
            m.db.module(module).exports.push(functor);
        }
        Ok(true)
    }

    /// import(+Predicates) is det.
    /// Lets the module call each `Module:Name/Arity` by its plain name.
    impure det "import"(m, predicates: Cell) {
        for (home, functor) in super::declarations::indicators(m, predicates)? {
            let predicate = m.predicate(home, functor);
            import(m, m.context, functor, predicate);
        }
        Ok(true)
    }

    /// current_module(?Module) is nondet.
    /// Module exists.
    impure nondet "current_module"(m, module: Cell) {
        let defining = m.db.predicates().filter(|(_, found)| found.definition != Definition::None);
        let named = defining.map(|(_, found)| found.module).chain(m.db.modules.keys().copied());
        let modules: std::collections::BTreeSet<_> = named.chain([atom!("user")]).collect();
        Ok(among(&mut m.heap, [module], modules.into_iter().map(|name| [name.into()]).collect()))
    }

    /// module_property(?Module, ?Property) is nondet.
    /// Module has Property: `exports(List)`, `file(Path)` or `class(Class)`.
    impure nondet "module_property"(m, module: Cell, property: Cell) {
        let (heap, mut rows) = (&mut m.heap, Vec::new());
        for (&name, found) in &m.db.modules {
            let exports: Vec<_> = found.exports.iter().map(|&export| heap.indicator(export)).collect();
            let class = heap.atom(if found.is_library { "library" } else { "user" });
            let values = [("exports", heap.list(&exports)), ("class", class)];
            for (key, value) in values.into_iter().chain(found.file.map(|file| ("file", file.into()))) {
                rows.push([name.into(), heap.term(key, &[value])]);
            }
        }
        Ok(among(heap, [module, property], rows))
    }

    /// set_module(:Property) is det.
    /// With `base(Parent)`, the module looks in Parent for the predicates that it lacks.
    impure det "set_module"(m, property: Cell) {
        let (module, property) = m.heap.strip_module(m.context, property);
        if let Some([parent]) = m.heap.matches(property, atom!("base")) {
            let parent = Atom::read(m, parent)?;
            m.db.module(module).parent = Some(m.heap.atoms.pin(parent));
            m.unlink_all();
        }
        Ok(true)
    }

    /// context_module(-Module) is det.
    /// The clause that calls this belongs to Module.
    pure det "context_module"(m, module: Cell) { Ok(m.heap.unify(module, m.context.into())) }

    /// '$set_source_module'(-Old, +New) is semidet.
    impure det "$set_source_module"(m, old: Cell, new: Atom) {
        let Some(loading) = m.state.get::<Loader>().loading.last_mut() else { return Ok(false) };
        let previous = std::mem::replace(&mut loading.module, m.heap.atoms.pin(new));
        Ok(m.heap.unify(old, previous.into()))
    }
}

/// Reads `Name/Arity`, or `Name//Arity` for a non-terminal.
pub fn exported_functor(heap: &Heap, term: Cell) -> Result<Functor> {
    let ([name, arity], extra) = match (heap.matches(term, atom!("/")), heap.matches(term, atom!("//"))) {
        (Some(parts), _) => (parts, 0),
        (_, Some(parts)) => (parts, 2),
        _ => return Err(Error::expected("predicate_indicator", heap.deref(term))),
    };
    let name = name.as_atom().ok_or_else(|| Error::expected("atom", name))?;
    match usize::try_from(arity.as_int().ok_or_else(|| Error::expected("integer", arity))?) {
        Ok(count) if count <= MAX_ARITY => Ok(Functor::new(name, count + extra)),
        Ok(_) => Err(Error::representation("max_procedure_arity")),
        Err(_) => Err(Error::domain("not_less_than_zero", arity)),
    }
}

fn declare_module(m: &mut Machine, mut name: Atom, items: &[Cell]) -> Result<()> {
    let Some(file) = m.loader().loading.last().map(|loading| loading.name) else {
        return Err(Error::permission("declare", "module", name).with_message("no file is being loaded"));
    };
    let is_embedded = m.loader().is_in_library();
    if m.db.modules.get(&name).and_then(|module| module.file).is_some_and(|other| other != file) {
        if !is_embedded && !m.db.is_library(name) {
            return Err(Error::permission("redefine", "module", name));
        }
        // Of a library and a program's module, the second to come goes by the name of its file.
        name = file;
    }
    let (mut exports, mut operators) = (Vec::new(), Vec::new());
    for &item in items {
        match m.heap.matches(item, atom!("op")) {
            Some(declaration) => operators.extend(read_operators(&mut m.heap, declaration)?),
            None => exports.push(exported_functor(&m.heap, item)?),
        }
    }
    declare_operators(m, &operators);
    // A game is there to be traced, memoised and timed like a program of the user's.
    let is_game = m.heap.atoms.text(file).starts_with("library(games/");
    let module = m.db.module(m.heap.atoms.pin(name));
    (module.exports, module.file) = (exports, Some(file));
    if is_embedded {
        (module.is_library, module.parent) = (!is_game, Some(atom!("system")));
    }
    let loaded = &mut m.loader().loaded[&file];
    (loaded.module, loaded.exported_operators) = (Some(name), operators);
    consult::current(m).module = name;
    Ok(())
}

/// Imports from the module that a source declares, if it declares one.
pub fn import_source(m: &mut Machine, module: Atom, source: Atom, only: Option<&[Functor]>) {
    let loaded = &m.loader().loaded[&source];
    let (Some(home), operators) = (loaded.module, loaded.exported_operators.clone()) else { return };
    if only.is_none() {
        declare_operators(m, &operators);
    }
    for functor in only.map_or_else(|| m.db.module(home).exports.clone(), <[_]>::to_vec) {
        let predicate = m.predicate(home, functor);
        import(m, module, functor, predicate);
    }
}

/// Whether a predicate comes with the engine, in the library or in a game.
fn is_shipped(m: &Machine, predicate: PredId) -> bool {
    let module = m.db[predicate].module;
    let file = m.db.modules.get(&module).and_then(|module| module.file);
    m.db.is_library(module)
        || file.and_then(|file| m.state.peek::<Loader>()?.loaded.get(&file)).is_some_and(|it| it.is_embedded)
}

/// The module's own definition wins, then the first import, except that the library's gives way.
fn import(m: &mut Machine, module: Atom, name: Functor, predicate: PredId) {
    let own = m.predicate(module, name);
    match m.db[own].definition {
        Definition::Import(kept)
            if !is_shipped(m, kept) && m.db.defining(kept) == m.db.defining(predicate) => {}
        Definition::Import(kept) if !is_shipped(m, kept) => {
            m.complain(Problem::ImportClash { kept, refused: predicate })
        }
        Definition::None | Definition::Import(_) if own != predicate => {
            m.redefine(own, Definition::Import(predicate));
        }
        _ => {}
    }
}

/// Gives the names that it imports.
fn use_module(m: &mut Machine, file: Cell, imports: Option<Cell>) -> Result<Vec<Functor>> {
    let (module, file) = m.heap.strip_module(m.context, file);
    let except = imports.map_or(Some([Cell::NIL]), |imports| m.heap.matches(imports, atom!("except")));
    // Each exported name that is listed, with the name that it is imported under.
    let mut listed = Vec::new();
    for item in m.heap.list_items(except.map(|[list]| list).or(imports).unwrap_or(Cell::NIL))? {
        if let Some([indicator, name]) = m.heap.matches(item, atom!("as")) {
            let (functor, name) = (exported_functor(&m.heap, indicator)?, Atom::read(m, name)?);
            listed.push((functor, Some(Functor::new(name, functor.arity()))));
        } else if m.heap.matches::<3>(item, atom!("op")).is_none() {
            let functor = exported_functor(&m.heap, item)?;
            listed.push((functor, except.is_none().then_some(functor)));
        }
    }
    let Some(source) = locate(m, file)? else { return Ok(Vec::new()) };
    let name = consult(m, module, source, When::NotLoaded, imports.map(|_| &[][..]))?;
    let Some(home) = m.loader().loaded[&name].module else { return Ok(Vec::new()) };
    if except.is_some() {
        let exports = m.db.module(home).exports.iter();
        let others: Vec<_> = exports.filter(|&&export| listed.iter().all(|item| item.0 != export)).collect();
        listed.extend(others.into_iter().map(|&export| (export, Some(export))));
    }
    let imported = listed.into_iter().filter_map(|(functor, name)| {
        let predicate = m.predicate(home, functor);
        import(m, module, name?, predicate);
        name
    });
    Ok(imported.collect())
}

fn reexport(m: &mut Machine, file: Cell, imports: Option<Cell>) -> Result<bool> {
    let module = m.context;
    let imported = use_module(m, file, imports)?;
    m.db.module(module).exports.extend(imported);
    Ok(true)
}
