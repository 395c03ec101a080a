//! Reads a source term by term.

use std::sync::Arc;

use super::problem::survivable;
use super::{Loaded, Loading, Location, Problem, Source, clauses, conditions, expansion, locate, modules};
use crate::builtins::Io;
use crate::compile::Origin;
use crate::machine::Machine;
use crate::syntax::{Ending, Lexer, Parsed, Span, Syntax};
use crate::term::{Atom, Cell, Error, Functor, Result, atom};

/// Whether a source that is already loaded is loaded again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    NotLoaded,
}

/// Loads a source from a module, and gives its name. If it declares a module of its own, `imports` are
/// taken from it, or else all its exports.
pub fn consult(
    m: &mut Machine,
    module: Atom,
    source: Source,
    when: When,
    imports: Option<&[Functor]>,
) -> Result<Atom> {
    let name = m.heap.atoms.intern_pinned(&source.name());
    let is_embedded = matches!(source, Source::Embedded(_));
    let loader = m.loader();
    let is_under_way = loader.loading.iter().any(|loading| loading.name == name);
    let is_current = loader.loaded.get(&name).is_some_and(|loaded| {
        (when == When::NotLoaded || is_embedded) && (loaded.module.is_some() || loaded.context == module)
    });
    let mut postponed = Vec::new();
    if !is_under_way && !is_current {
        let finished = load(m, name, module, source)?;
        postponed = finished.postponed;
    }
    modules::import_source(m, module, name, imports);
    // All become roots at once, since the collector no longer sees their records.
    let goals: Vec<_> = postponed.into_iter().map(|(goal, at)| (m.heap.instantiate(&goal), at)).collect();
    let goals: Vec<_> = goals.into_iter().map(|(goal, at)| (m.root(goal), at)).collect();
    let outcome = goals.iter().try_for_each(|(goal, at)| run_goal(m, module, m.rooted(*goal), at.clone()));
    goals.first().map(|&(first, _)| m.release(first));
    outcome.map(|()| name)
}

fn load(m: &mut Machine, name: Atom, module: Atom, source: Source) -> Result<Loading> {
    let is_embedded = matches!(source, Source::Embedded(_));
    let (text, start) = remember(m, name, module, source, None)?;
    m.heap.atoms.pin(module);
    m.loader().loading.push(Loading {
        name,
        module,
        origin: Origin { file: name, line: 1, offset: 0 },
        span: Span::default(),
        defined: Default::default(),
        previous: None,
        matching: Default::default(),
        conditions: Vec::new(),
        postponed: Vec::new(),
    });
    // The library reads the same whatever operators and flags the program has set.
    let standard = is_embedded.then(|| Syntax::standard(&mut m.heap));
    let outer_syntax = standard.map(|standard| std::mem::replace(m.syntax(), standard));
    let (quotes, silenced) = (m.syntax().double_quotes, m.loader().silenced.clone());
    let outcome = read_terms(m, name, &text, start).and_then(|()| clauses::close_matching_rules(m));
    if outcome.is_ok() && !current(m).conditions.is_empty() {
        m.complain(Problem::UnbalancedCondition);
    }
    m.loader().silenced = silenced;
    if let Some(outer) = outer_syntax {
        *m.syntax() = outer;
    } else if m.loader().loaded[&name].module.is_some() {
        m.syntax().double_quotes = quotes;
    }
    let finished = m.loader().loading.pop().expect("it was pushed above");
    if outcome.is_err() && is_embedded {
        // The next call loads it afresh.
        clauses::unload(m, name);
        m.loader().loaded.shift_remove(&name);
    }
    outcome.map(|()| finished)
}

/// Reads a source's text, and forgets what an earlier version of it defined. Tells where its terms start.
fn remember(
    m: &mut Machine,
    name: Atom,
    context: Atom,
    source: Source,
    includer: Option<Atom>,
) -> Result<(Arc<str>, usize)> {
    let is_embedded = matches!(source, Source::Embedded(_));
    let file = source.saved(&m.streams().gate).map(|_| source.clone());
    let (mut text, modified) = source.read(&m.streams().gate)?;
    let mut start = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    // Each `[user]` adds to the ones before, whose clauses keep their place in the text.
    if name == atom!("user")
        && let Some(earlier) = m.source_text(name)
    {
        text.insert_str(0, &earlier);
        start += earlier.len();
    }
    if u32::try_from(text.len()).is_err() {
        return Err(Error::resource("memory"));
    }
    if name != atom!("user") {
        clauses::unload(m, name);
    }
    let text: Arc<str> = text.into();
    let loaded = Loaded {
        text: Some(text.clone()),
        file,
        modified,
        is_embedded,
        module: None,
        includer,
        context,
        predicates: Default::default(),
        exported_operators: Vec::new(),
    };
    m.loader().loaded.insert(name, loaded);
    Ok((text, start))
}

pub(super) fn current(m: &mut Machine) -> &mut Loading {
    m.loader().loading.last_mut().expect("a source is being loaded")
}

fn read_terms(m: &mut Machine, file: Atom, text: &str, start: usize) -> Result<()> {
    let mut lexer = Lexer::new(text, start);
    let mut origin = Origin { file, line: 1, offset: 0 };
    let mut is_data = true;
    loop {
        let (mark, collections) = (m.heap.mark(), m.collections().0);
        let parsed = m.state.get::<Io>().syntax.parse(&mut m.heap, &mut lexer, Ending::FullStop);
        let span = match &parsed {
            Ok(Some(parsed)) if parsed.term != atom!("end_of_file").into() => parsed.span,
            Ok(_) => break,
            Err(error) => error.span,
        };
        let skipped = text.get(origin.offset as usize..span.start).unwrap_or_default();
        origin.line += skipped.bytes().filter(|&byte| byte == b'\n').count() as u32;
        origin.offset += skipped.len() as u32;
        let loading = current(m);
        (loading.origin, loading.span) = (origin, span);
        match parsed {
            Ok(Some(parsed)) => {
                is_data &= is_datum(m, &parsed);
                load_term(m, &parsed)?;
            }
            Err(error) if conditions::is_active(m) => m.complain(Problem::Syntax(error)),
            _ => {}
        }
        // A collection has moved the mark, and has freed the earlier terms anyway.
        if m.collections().0 == collections {
            m.heap.undo_to(mark);
        }
        if m.signal().is_raised() {
            m.attend()?;
        }
    }
    if let Some(loaded) = m.loader().loaded.get_mut(&file).filter(|loaded| is_data && loaded.file.is_some()) {
        loaded.text = None;
    }
    Ok(())
}

/// Whether the term has no variable to name in a listing, and no body to blame for an error.
fn is_datum(m: &Machine, parsed: &Parsed) -> bool {
    let is_rule = |neck| m.heap.matches::<2>(parsed.term, neck).is_some();
    parsed.variables.is_empty() && ![atom!(":-"), atom!("-->"), atom!("=>")].into_iter().any(is_rule)
}

fn load_term(m: &mut Machine, parsed: &Parsed) -> Result<()> {
    let mut attempt = || {
        if conditions::skips(m, parsed.term)? {
            return Ok(());
        }
        clauses::check_singletons(m, parsed);
        let module = current(m).module;
        let is_matching_rule = m.heap.matches::<2>(parsed.term, atom!("=>")).is_some();
        let expanded = expansion::expand(m, module, parsed.term)?;
        if expanded != Cell::NIL && m.heap.uncons(expanded).is_none() {
            load_expanded(m, expanded)?;
            let loading = current(m);
            loading.matching.extend(loading.previous.filter(|_| is_matching_rule));
            return Ok(());
        }
        let terms: Vec<_> = m.heap.list_items(expanded)?.into_iter().map(|term| m.root(term)).collect();
        let outcome = terms.iter().try_for_each(|&term| load_expanded(m, m.rooted(term)));
        let outcome = outcome.map_err(|error| error.settle(&mut m.heap, None));
        terms.first().map(|&first| m.release(first));
        outcome
    };
    if let Err(error) = attempt() {
        let error = survivable(m, error)?;
        m.complain(Problem::BadClause(error));
    }
    Ok(())
}

fn load_expanded(m: &mut Machine, term: Cell) -> Result<()> {
    let Some([goal]) = m.heap.matches(term, atom!(":-")).or_else(|| m.heap.matches(term, atom!("?-"))) else {
        return clauses::add(m, term);
    };
    if let Some([spec]) = m.heap.matches(goal, atom!("include")) {
        return include(m, spec);
    }
    let (module, location) = (current(m).module, m.loader().location());
    if !m.loader().is_in_library() && !only_declares(m, goal) {
        if m.heap.matches::<1>(term, atom!("?-")).is_some() {
            m.complain(Problem::Query);
        }
        if let Some(skipped) = &mut m.loader().skipped {
            skipped.extend(location.map(|location| (module, location)));
            return Ok(());
        }
    }
    run_goal(m, module, goal, location)
}

/// The directives that the rest of a program needs in order to be read and understood.
const DECLARATIONS: &str = "[|] consult create_prolog_flag discontiguous dynamic encoding ensure_loaded lib \
    load_files meta_predicate module multifile op reexport set_prolog_flag style_check table thread_local use_module";

fn only_declares(m: &Machine, goal: Cell) -> bool {
    let mut goals = vec![goal];
    while let Some(goal) = goals.pop() {
        let name = m.heap.as_callable(goal).map(|(functor, _)| m.heap.atoms.text(functor.name()));
        match m.heap.matches::<2>(goal, atom!(",")) {
            Some(both) => goals.extend(both),
            None if DECLARATIONS.split(' ').any(|known| Some(known) == name) => {}
            None => return false,
        }
    }
    true
}

fn include(m: &mut Machine, spec: Cell) -> Result<()> {
    let Some(source) = locate::locate(m, spec)? else { return Ok(()) };
    let name = m.heap.atoms.intern_pinned(&source.name());
    let &mut Loading { module, origin, span, .. } = current(m);
    let loaded = &m.loader().loaded;
    let includers = std::iter::successors(Some(origin.file), |file| loaded.get(file)?.includer);
    if includers.take(loaded.len()).any(|file| file == name) {
        return Err(Error::permission("include", "source_sink", name).with_message("it includes itself"));
    }
    let (text, start) = remember(m, name, module, source, Some(origin.file))?;
    let outcome = read_terms(m, name, &text, start);
    let loading = current(m);
    (loading.origin, loading.span) = (origin, span);
    outcome
}

/// Runs a directive once, and reports its failure or its error.
pub(super) fn run_goal(m: &mut Machine, module: Atom, goal: Cell, at: Option<Location>) -> Result<()> {
    let problem = match holds(m, module, goal) {
        Ok(true) => return Ok(()),
        Ok(false) => Problem::DirectiveFailed,
        Err(error) => Problem::DirectiveRaised(survivable(m, error)?),
    };
    m.complain_at(problem, at);
    Ok(())
}

/// Whether a goal succeeds. It binds nothing.
pub(super) fn holds(m: &mut Machine, module: Atom, goal: Cell) -> Result<bool> {
    let mut succeeded = false;
    m.for_each_answer(module, goal, |_, _| {
        succeeded = true;
        Ok(false)
    })?;
    Ok(succeeded)
}
