//! The tables of `:- table`, which `library(tabling)` fills.
//!
//! A call to a table that is still being filled becomes a *consumer*: the rest of its clause is set aside,
//! and runs once for each answer. Tables that wait for each other form a *component*, which is complete
//! when all its consumers have had all their answers.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::compile::{Op, Operand};
use crate::database::Definition;
use crate::machine::{Continuation, Goal, Machine, Next, Solutions, builtins};
use crate::term::{Atom, Attributes, Bits, Cell, Error, Map, Record, Result, atom};

/// About what a record takes in a table, beyond its cells.
const RECORD_BYTES: usize = 96;

type TableId = usize;

struct Answer {
    /// Its latest place in the log.
    logged: usize,
    /// In a table with modes, its key with the best value so far.
    whole: Option<Record>,
}

struct Consumer {
    continuation: Continuation,
    /// The term that takes an answer, and those of the continuation.
    terms: Record,
    /// How much of the log it has had.
    next: usize,
}

struct Incomplete {
    id: TableId,
    call: Record,
    answers: IndexMap<Record, Answer, foldhash::fast::FixedState>,
    /// The places of the answers, each time that one is added or improved.
    log: Vec<usize>,
    consumers: Vec<Consumer>,
    /// The consumers that have had the whole log.
    idle: Vec<usize>,
    /// How many `findall/3` calls were running when it was made.
    bags: usize,
    bytes: usize,
}

struct Component {
    /// The place of its oldest table.
    first: usize,
    /// The consumers that have answers to get, each with the table that it waits for.
    work: VecDeque<(TableId, usize)>,
}

enum Table {
    /// At this place among the incomplete ones.
    Incomplete(usize),
    Complete(Arc<[Record]>, usize),
}

#[derive(Default)]
struct Tables {
    ids: Map<Record, TableId>,
    tables: Map<TableId, Table>,
    made: TableId,
    /// Oldest first.
    incomplete: Vec<Incomplete>,
    components: Vec<Component>,
    /// Answers that were abolished while a call was going through them.
    abolished: Vec<Arc<[Record]>>,
}

impl Tables {
    fn place(&self, id: TableId) -> Option<usize> {
        if let Table::Incomplete(place) = self.tables.get(&id)? { Some(*place) } else { None }
    }

    /// Makes one component of all those from that of the table at this place on.
    fn merge_down_to(&mut self, place: usize) {
        while let Some(mut newer) = self.components.pop_if(|component| component.first > place) {
            self.components.last_mut().expect("the table's component").work.append(&mut newer.work);
        }
    }

    fn schedule(&mut self, place: usize, consumers: impl Iterator<Item = usize>) {
        let (id, component) =
            (self.incomplete[place].id, self.components.partition_point(|it| it.first <= place) - 1);
        self.components[component].work.extend(consumers.map(|consumer| (id, consumer)));
    }

    /// The newest component, if it starts with this table.
    fn led_by(&mut self, id: TableId) -> Option<&mut Component> {
        let place = self.place(id)?;
        self.components.last_mut().filter(|component| component.first == place)
    }
}

pub(super) fn mark_atoms(m: &mut Machine, marks: &mut Bits) {
    let Some(all) = m.state.peek::<Tables>() else { return };
    let complete = all
        .tables
        .values()
        .filter_map(|table| if let Table::Complete(answers, _) = table { Some(answers) } else { None });
    let complete = complete.chain(&all.abolished).flat_map(|answers| answers.iter());
    let incomplete = all.incomplete.iter().flat_map(|table| {
        let answers = table.answers.iter().map(|(key, answer)| answer.whole.as_ref().unwrap_or(key));
        answers.chain(table.consumers.iter().map(|consumer| &consumer.terms))
    });
    all.ids.keys().chain(complete).chain(incomplete).for_each(|record| record.mark_atoms(marks));
}

builtins! {
    /// abolish_all_tables is det.
    /// Forgets the answers of tabled predicates, except those that are being computed.
    impure det "abolish_all_tables"(m) {
        let all = m.state.get::<Tables>();
        for (_, table) in all.tables.extract_if(|_, table| matches!(table, Table::Complete(..))) {
            let Table::Complete(answers, bytes) = table else { continue };
            m.extra_bytes -= bytes;
            all.abolished.push(answers);
        }
        all.abolished.retain(|answers| Arc::strong_count(answers) > 1);
        all.ids.retain(|_, id| all.tables.contains_key(id));
        m.program_version += 1;
        Ok(true)
    }

    /// '$set_tabled'(:Head, +Boolean) is det.
    impure det "$set_tabled"(m, head: Goal, is_tabled: Atom) {
        let id = m.own_predicate(head.module, m.heap.as_callable(head.term).expect("a goal is callable").0)?;
        if m.db[id].definition != Definition::Dynamic {
            m.redefine(id, Definition::Static);
        }
        m.db[id].is_tabled = is_tabled == atom!("true");
        m.unlink(id);
        Ok(true)
    }

    /// '$table'(+Call, -Table, -Variables, -Status) is det.
    pure det "$table"(m, call: Cell, table: Cell, variables: Cell, status: Cell) {
        let (key, bags) = (key_of(m, call)?, m.open_bags());
        let all = m.state.get::<Tables>();
        let known = all.ids.get(&key).copied();
        let id = known.unwrap_or(all.made);
        if known.is_none() {
            let (place, bytes) = (all.incomplete.len(), 2 * RECORD_BYTES + key.bytes());
            all.made += 1;
            all.ids.insert(key.clone(), id);
            all.tables.insert(id, Table::Incomplete(place));
            all.components.push(Component { first: place, work: VecDeque::new() });
            let (answers, log, consumers, idle) = Default::default();
            all.incomplete.push(Incomplete { id, call: key, answers, log, consumers, idle, bags, bytes });
            m.extra_bytes += bytes;
            m.heap.note_effect();
        }
        let found = m.heap.variables(call);
        let found = m.heap.compound(atom!("$term"), &found);
        let name = if known.is_some() { atom!("known") } else { atom!("fresh") };
        Ok(m.heap.unify(table, id.into()) && m.heap.unify(variables, found) && m.heap.unify(status, name.into()))
    }

    /// '$add_answer'(+Table, +Answer) is det.
    impure det "$add_answer"(m, id: TableId, answer: Cell) { add_answer(m, id, answer, None) }

    /// '$set_answer'(+Table, +Key, +Answer) is det.
    impure det "$set_answer"(m, id: TableId, key: Cell, answer: Cell) { add_answer(m, id, key, Some(answer)) }

    /// '$current_answer'(+Table, +Key, -Answer) is semidet.
    impure det "$current_answer"(m, id: TableId, key: Cell, answer: Cell) {
        let key = key_of(m, key)?;
        let all = m.state.get::<Tables>();
        let whole = all.place(id).and_then(|place| all.incomplete[place].answers.get(&key)?.whole.as_ref());
        Ok(whole.map(|whole| m.heap.instantiate(whole)).is_some_and(|whole| m.heap.unify(answer, whole)))
    }

    /// '$is_complete'(+Table) is semidet.
    pure det "$is_complete"(m, id: TableId) { Ok(m.state.get::<Tables>().place(id).is_none()) }

    /// '$table_answer'(+Table, ?Answer) is nondet.
    pure nondet "$table_answer"(m, id: TableId, _answer: Cell) {
        let Some(Table::Complete(answers, _)) = m.state.get::<Tables>().tables.get(&id) else { return Ok(false.into()) };
        let (answers, count) = (answers.clone(), answers.len());
        let give = move |m: &mut Machine, index: usize| {
            let answer = m.heap.instantiate(&answers[index]);
            Ok(m.heap.unify(m.arg(1), answer))
        };
        Ok(if count == 1 { give(m, 0)?.into() } else { Solutions::lazy(0..count, give) })
    }

    /// '$consume'(+Table, ?Answer) is failure.
    impure callback "$consume"(m, id: TableId, answer: Cell) { consume(m, id, answer).map(|()| false) }

    /// '$has_work'(+Table) is semidet.
    impure det "$has_work"(m, id: TableId) {
        Ok(m.state.get::<Tables>().led_by(id).is_some_and(|component| !component.work.is_empty()))
    }

    /// '$resume_consumer' is failure.
    impure code "$resume_consumer"(0) { |m, _, _| m.routine_code(resume_consumer, Operand::NONE, 0) }

    /// '$untabled'(+Module, +Goal) is nondet.
    pure code "$untabled"(2) { |m, _, _| m.routine_code(call_clauses, Operand::NONE, 2) }

    /// '$complete'(+Table) is det.
    impure det "$complete"(m, id: TableId) {
        let all = m.state.get::<Tables>();
        let Some(first) = all.led_by(id).map(|component| component.first) else { return Ok(true) };
        all.components.pop();
        for table in all.incomplete.drain(first..) {
            let answers: Arc<[Record]> = table.answers.into_iter().map(|(key, answer)| answer.whole.unwrap_or(key)).collect();
            let bytes = answers.iter().chain([&table.call]).map(|record| record.bytes() + RECORD_BYTES / 2).sum();
            m.extra_bytes = m.extra_bytes + bytes - table.bytes;
            all.tables.insert(table.id, Table::Complete(answers, bytes));
        }
        Ok(true)
    }

    /// '$abandon'(+Table) is det.
    impure det "$abandon"(m, id: TableId) {
        let all = m.state.get::<Tables>();
        let Some(first) = all.place(id) else { return Ok(true) };
        all.components.retain(|component| component.first < first);
        for table in all.incomplete.drain(first..) {
            m.extra_bytes -= table.bytes;
            all.ids.remove(&table.call);
            all.tables.remove(&table.id);
        }
        Ok(true)
    }
}

fn key_of(m: &mut Machine, term: Cell) -> Result<Record> {
    if m.heap.attributed_variables(term).is_empty() {
        m.heap.variant_key(term)
    } else {
        Err(Error::wrong_type("free_of_attvar", term))
    }
}

fn charge(m: &mut Machine, place: usize, bytes: usize) -> Result<()> {
    m.state.get::<Tables>().incomplete[place].bytes += bytes;
    m.extra_bytes += bytes;
    m.ensure_data_room(0)
}

fn add_answer(m: &mut Machine, id: TableId, key: Cell, whole: Option<Cell>) -> Result<bool> {
    let (key, whole) = (key_of(m, key)?, whole.map(|whole| m.heap.record(whole, Attributes::Drop)));
    let all = m.state.get::<Tables>();
    // An exception may have abandoned the table, and left a consumer that fills it.
    let Some(place) = all.place(id) else { return Ok(true) };
    let (table, mut bytes) = (&mut all.incomplete[place], size_of::<usize>());
    let entry = table.answers.entry(key);
    match &entry {
        indexmap::map::Entry::Occupied(_) if whole.is_none() => return Ok(true),
        indexmap::map::Entry::Occupied(_) => {}
        _ => bytes += RECORD_BYTES + entry.key().bytes() + whole.as_ref().map_or(0, Record::bytes),
    }
    let index = entry.insert_entry(Answer { logged: table.log.len(), whole }).index();
    table.log.push(index);
    let idle = std::mem::take(&mut table.idle);
    all.schedule(place, idle.into_iter());
    charge(m, place, bytes).map(|()| true)
}

fn consume(m: &mut Machine, id: TableId, answer: Cell) -> Result<()> {
    let producer = m.heap.atoms.intern("$produce");
    let (captured, bags) = (m.capture(|owner| m.db[owner].functor.name() == producer), m.open_bags());
    let all = m.state.get::<Tables>();
    let Some(place) = all.place(id) else { return Ok(()) };
    let Some((continuation, mut terms)) = captured.filter(|_| all.incomplete[place].bags == bags) else {
        let call = m.heap.instantiate(&all.incomplete[place].call);
        return Err(Error::permission("collect", "incomplete_table", call));
    };
    terms.insert(0, answer);
    let terms = m.heap.compound(atom!("$term"), &terms);
    let terms = m.heap.record(terms, Attributes::Keep);
    let (bytes, consumers) = (2 * RECORD_BYTES + terms.bytes(), &mut all.incomplete[place].consumers);
    consumers.push(Consumer { continuation, terms, next: 0 });
    let newest = consumers.len() - 1;
    all.merge_down_to(place);
    all.schedule(place, std::iter::once(newest));
    charge(m, place, bytes)
}

/// Gives one answer to one consumer of the newest component.
fn resume_consumer(m: &mut Machine, _: &Op) -> Result<Next> {
    let all = m.state.get::<Tables>();
    let Some(&(id, index)) = all.components.last().and_then(|component| component.work.front()) else {
        return Ok(Next::Fail);
    };
    let mut table = all.place(id).map(|place| &mut all.incomplete[place]);
    let Some(table) = table.take_if(|table| table.consumers[index].next < table.log.len()) else {
        table.into_iter().for_each(|table| table.idle.push(index));
        all.components.last_mut().and_then(|component| component.work.pop_front());
        return Ok(Next::Fail);
    };
    let consumer = &mut table.consumers[index];
    let (key, answer) = table.answers.get_index(table.log[consumer.next]).expect("a logged answer");
    consumer.next += 1;
    if answer.logged + 1 != consumer.next {
        return Ok(Next::Fail);
    }
    let (answer, terms) =
        (m.heap.instantiate(answer.whole.as_ref().unwrap_or(key)), m.heap.instantiate(&consumer.terms));
    let terms = smallvec::SmallVec::<Cell, 16>::from(m.heap.args(m.heap.layout(terms)));
    let continuation = consumer.continuation.clone();
    Ok(if m.heap.unify(terms[0], answer) {
        Next::Jump(m.reinstate(&continuation, &terms[1..]))
    } else {
        Next::Fail
    })
}

fn call_clauses(m: &mut Machine, _: &Op) -> Result<Next> {
    let (module, goal) = (m.heap.deref(m.reg(0)), m.heap.deref(m.reg(1)));
    let module = module.as_atom().ok_or_else(|| Error::expected("module", module))?;
    let functor = m.heap.as_callable(goal).ok_or_else(|| Error::expected("callable", goal))?.0;
    let id = m.own_predicate(module, functor)?;
    m.load_arguments(goal, &[]);
    m.body(id).map(Next::Jump)
}
