//! Writes terms as text. What is left to write waits on an explicit stack, so any depth prints.

use std::fmt::{NumBuffer, Write};
use std::ops::Range;

use super::chars::{is_symbol, is_variable_name, is_word, needs_quotes};
use super::ops::{ARGUMENT_PRIORITY, Fixity, MAX_PRIORITY, Op, Operators};
use super::quoted::quote;
use crate::term::{Atom, CELL_BYTES, Cell, Compound, Functor, Heap, Map, View, atom, signal};

/// A term is searched for cycles once it has printed this many compounds, and gives way as often.
const STRETCH: usize = 4096;

/// Text to write in place of certain variables or compounds.
pub type Labels = Map<Cell, String>;

#[derive(Clone, Debug)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write `'$VAR'(1)` as `B`.
    pub number_vars: bool,
    /// Write a space after each comma.
    pub spaced: bool,
    /// Write `{a}` so, even when ignoring operators.
    pub brace_terms: bool,
    pub dot_lists: bool,
    /// Abbreviate what lies deeper than this, unless it is 0.
    pub max_depth: usize,
    pub priority: u16,
    pub labels: Labels,
}

impl WriteOptions {
    /// The options of `write_term/2` when none is given.
    pub fn bare() -> Self {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            number_vars: false,
            spaced: false,
            brace_terms: false,
            dot_lists: false,
            max_depth: 0,
            priority: MAX_PRIORITY,
            labels: Labels::new(),
        }
    }

    pub fn write() -> Self {
        WriteOptions { number_vars: true, ..Self::bare() }
    }

    pub fn writeq() -> Self {
        WriteOptions { quoted: true, ..Self::write() }
    }
}

/// The name of variable number `n`: `A` to `Z`, then `A1` and so on.
pub fn variable_name(n: u64) -> String {
    let letter = char::from(b'A' + (n % 26) as u8);
    if n < 26 { letter.to_string() } else { format!("{letter}{}", n / 26) }
}

/// Appends `term` to `out`. A cyclic term is written as `@(Skeleton, [S_1=Cycle, ...])`.
///
/// Shared subterms can make a text far larger than the heap, so it stops once `out` passes the stack limit.
pub fn write_term(out: &mut String, heap: &Heap, ops: &Operators, options: &WriteOptions, term: Cell) {
    let start = out.len();
    let whole = Task::Term { term, priority: options.priority, depth: 1, is_operand: false };
    let mut writer = Writer {
        out,
        start,
        heap,
        ops,
        options,
        tasks: Vec::new(),
        after: After::Token,
        compounds: 0,
        texts: None,
    };
    writer.perform(whole);
    if writer.run(STRETCH) {
        return;
    }
    if options.max_depth > 0 || heap.is_acyclic(term) {
        return writer.finish();
    }
    let entries = heap.cycle_entries(term);
    let mut options = options.clone();
    options.labels.extend(entries.iter().zip(1..).map(|(&entry, n)| (entry, format!("S_{n}"))));
    let mut writer = Writer { options: &options, tasks: Vec::new(), after: After::Token, ..writer };
    writer.out.truncate(start);
    writer.cyclic(term, &entries);
}

#[derive(Clone, Copy)]
enum Task {
    Term {
        term: Cell,
        priority: u16,
        depth: usize,
        is_operand: bool,
    },
    /// The arguments of `term` from number `next` on, then the closing bracket.
    Arguments {
        term: Compound,
        next: usize,
        depth: usize,
    },
    /// What follows an item of a list.
    Tail {
        list: Cell,
        depth: usize,
    },
    Infix(Atom),
    Postfix(Atom),
    Punctuation(char),
    /// The end of the newest compound that is being noted in `texts`.
    Written,
}

/// All that the text of a compound depends on: itself, its priority, its depth and what comes before.
type Context = (Cell, u16, usize, Option<char>, After);

/// Where compounds were written, so that one that comes again is copied.
#[derive(Default)]
struct Texts {
    written: Map<Context, Range<usize>>,
    open: Vec<(Context, usize)>,
}

/// What was written last, as far as it decides whether a space must follow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum After {
    Token,
    Prefix,
    /// The prefix operator `-`, which would join a digit into a negative number.
    Minus,
}

struct Writer<'a> {
    out: &'a mut String,
    /// What `out` holds before this is not ours, and never calls for a space.
    start: usize,
    heap: &'a Heap,
    ops: &'a Operators,
    options: &'a WriteOptions,
    tasks: Vec<Task>,
    after: After,
    compounds: usize,
    /// Kept once there have been more compounds than the heap has cells, so that some must be shared.
    texts: Option<Box<Texts>>,
}

impl<'a> Writer<'a> {
    /// Works through the tasks, and says whether it finished within `limit` compounds.
    fn run(&mut self, limit: usize) -> bool {
        while self.compounds < limit && self.out.len() <= self.heap.limit {
            let Some(task) = self.tasks.pop() else { return true };
            self.perform(task);
        }
        false
    }

    fn finish(&mut self) {
        while !self.run(self.compounds + STRETCH) && self.out.len() <= self.heap.limit {
            signal::give_way();
            if self.compounds > self.heap.top() / CELL_BYTES {
                self.texts.get_or_insert_default();
            }
        }
    }

    /// Copies the text of a compound if it has been written already, and tells whether it has.
    #[cold]
    fn repeat(&mut self, term: Cell, priority: u16, depth: usize) -> bool {
        let Some(texts) = &mut self.texts else { return false };
        let depth = if self.options.max_depth > 0 { depth } else { 0 };
        let context = (term, priority, depth, self.out[self.start..].chars().next_back(), self.after);
        let Some(text) = texts.written.get(&context) else {
            texts.open.push((context, self.out.len()));
            self.tasks.push(Task::Written);
            return false;
        };
        signal::give_way();
        let room = self.heap.limit.saturating_sub(self.out.len());
        let end = self.out.ceil_char_boundary(text.end.min(text.start + room + 1));
        self.out.extend_from_within(text.start..end);
        self.after = After::Token;
        true
    }

    fn cyclic(&mut self, term: Cell, entries: &[Cell]) {
        self.out.push_str("@(");
        self.term(term, ARGUMENT_PRIORITY, 1, false);
        self.finish();
        for (index, &entry) in entries.iter().enumerate() {
            self.out.push_str(if index == 0 { ",[" } else { "," });
            self.token(&self.options.labels[&entry]);
            self.token("=");
            self.compound(self.heap.layout(entry), 699, 1);
            self.finish();
        }
        self.out.push_str("])");
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::Term { term, priority, depth, is_operand } => self.term(term, priority, depth, is_operand),
            Task::Arguments { term, next, depth } => self.arguments(term, next, depth),
            Task::Tail { list, depth } => self.tail(list, depth),
            Task::Infix(name) => self.infix(name),
            Task::Postfix(name) => _ = self.atom(name),
            Task::Punctuation(mark) => self.out.push(mark),
            Task::Written => {
                let texts = self.texts.as_mut().expect("the texts that the task was made for");
                texts
                    .written
                    .extend(texts.open.pop().map(|(context, start)| (context, start..self.out.len())));
            }
        }
    }

    fn term(&mut self, term: Cell, priority: u16, depth: usize, is_operand: bool) {
        let term = self.heap.deref(term);
        if self.too_deep(depth) {
            self.token("...");
            return;
        }
        if let Some(label) = self.label(term) {
            self.token(label);
            return;
        }
        match self.heap.view(term) {
            View::Atom(name) if is_operand && self.ops.is_declared(name) => {
                self.open('(');
                self.atom(name);
                self.out.push(')');
            }
            View::Atom(name) => _ = self.atom(name),
            View::Compound(_) if self.texts.is_some() && self.repeat(term, priority, depth) => {}
            View::Compound(term) => self.compound(term, priority, depth),
            View::Str(text) if self.options.quoted => _ = self.spell(|out| quote(out, text, '"')),
            View::Str(text) => _ = self.token(text),
            View::Int(value) => _ = self.token(value.format_into(&mut NumBuffer::new())),
            View::Var(variable) => {
                _ = self.spell(|out| _ = write!(out, "_{}", variable.offset() / CELL_BYTES))
            }
            _ => {
                let number = self.heap.as_number(term).expect("every other kind of term is a number");
                self.spell(|out| _ = write!(out, "{number}"));
            }
        }
    }

    fn compound(&mut self, term: Compound, priority: u16, depth: usize) {
        self.compounds += 1;
        let (name, arity) = (term.name(), term.arity());
        let options = self.options;
        let is_list = term.functor == Functor::LIST;
        if is_list && !options.dot_lists {
            self.open('[');
            return self.item(term, depth + 1);
        }
        if name == atom!("$VAR") && arity == 1 && options.number_vars && self.numbered(self.heap.arg(term, 0))
        {
            return;
        }
        if name == atom!("{}") && arity == 1 && (options.brace_terms || !options.ignore_ops) {
            self.open('{');
            let inside = self.heap.arg(term, 0);
            let inside =
                Task::Term { term: inside, priority: MAX_PRIORITY, depth: depth + 1, is_operand: false };
            return self.tasks.extend([Task::Punctuation('}'), inside]);
        }
        match self.operator(name, arity) {
            Some(op) => self.operation(term, name, op, priority, depth + 1),
            None => {
                if is_list {
                    self.token(".")
                } else {
                    self.atom(name)
                };
                self.out.push('(');
                self.tasks.push(Task::Arguments { term, next: 0, depth: depth + 1 });
            }
        }
    }

    fn operator(&self, name: Atom, arity: usize) -> Option<Op> {
        let meanings = self.ops.meanings(name);
        match arity {
            _ if self.options.ignore_ops => None,
            // A postfix operator that is also infix would read as infix before an operand.
            1 if meanings.declared(Fixity::Infix).is_some() => meanings.declared(Fixity::Prefix),
            1 => meanings.declared(Fixity::Postfix).or(meanings.declared(Fixity::Prefix)),
            2 => meanings.declared(Fixity::Infix),
            _ => None,
        }
    }

    fn operation(&mut self, term: Compound, name: Atom, op: Op, priority: u16, depth: usize) {
        if op.priority > priority {
            self.open('(');
            self.tasks.push(Task::Punctuation(')'));
        }
        let operand = |term, priority| Task::Term { term, priority, depth, is_operand: true };
        let first = self.heap.arg(term, 0);
        let left = || operand(first, if self.would_capture(first, op) { 0 } else { op.left() });
        match op.specifier.fixity() {
            Fixity::Infix => {
                let tasks = [operand(self.heap.arg(term, 1), op.right()), Task::Infix(name), left()];
                self.tasks.extend(tasks);
            }
            Fixity::Postfix => {
                let tasks = [Task::Postfix(name), left()];
                self.tasks.extend(tasks);
            }
            Fixity::Prefix => {
                self.atom(name);
                self.after = if name == atom!("-") { After::Minus } else { After::Prefix };
                self.tasks.push(operand(first, op.right()));
            }
        }
    }

    /// Whether `left`, read back without brackets, would take `op` into its own right operand.
    fn would_capture(&self, left: Cell, op: Op) -> bool {
        let inner = self.heap.as_compound(left).and_then(|left| self.operator(left.name(), left.arity()));
        inner.is_some_and(|inner| inner.specifier.fixity() != Fixity::Postfix && inner.right() >= op.priority)
    }

    fn infix(&mut self, name: Atom) {
        if name == atom!(",") {
            self.comma();
        } else if name == atom!("|") {
            self.out.push('|');
        } else if self.atom(name) {
            self.out.push(' ');
        }
    }

    fn arguments(&mut self, term: Compound, next: usize, depth: usize) {
        if next == term.arity() {
            return self.out.push(')');
        }
        if next > 0 {
            self.comma();
        }
        self.tasks.push(Task::Arguments { term, next: next + 1, depth });
        self.term(self.heap.arg(term, next), ARGUMENT_PRIORITY, depth, false);
    }

    fn item(&mut self, list: Compound, depth: usize) {
        let item = self.heap.arg(list, 0);
        self.tasks.push(Task::Tail { list: self.heap.arg(list, 1), depth: depth + 1 });
        self.tasks.push(Task::Term { term: item, priority: ARGUMENT_PRIORITY, depth, is_operand: false });
    }

    fn tail(&mut self, list: Cell, depth: usize) {
        let list = self.heap.deref(list);
        if list == Cell::NIL {
            self.out.push(']');
        } else if self.heap.uncons(list).is_some() && !self.too_deep(depth) && self.label(list).is_none() {
            self.compounds += 1;
            self.comma();
            self.item(self.heap.layout(list), depth);
        } else {
            self.out.push('|');
            self.tasks.push(Task::Punctuation(']'));
            self.term(list, ARGUMENT_PRIORITY, depth, false);
        }
    }

    /// Writes the variable that `'$VAR'(number)` stands for, if it stands for one.
    fn numbered(&mut self, number: Cell) -> bool {
        match self.heap.view(number) {
            View::Int(n) if n >= 0 => self.token(&variable_name(n as u64)),
            View::Atom(name) if is_variable_name(self.heap.atoms.text(name)) => {
                self.token(self.heap.atoms.text(name))
            }
            _ => return false,
        };
        true
    }

    fn too_deep(&self, depth: usize) -> bool {
        self.options.max_depth > 0 && depth > self.options.max_depth
    }

    fn label(&self, term: Cell) -> Option<&'a str> {
        self.options.labels.get(&term).map(String::as_str)
    }

    fn comma(&mut self) {
        self.out.push_str(if self.options.spaced { ", " } else { "," });
    }

    fn open(&mut self, bracket: char) {
        self.spell(|out| out.push(bracket));
    }

    fn atom(&mut self, name: Atom) -> bool {
        let text = self.heap.atoms.text(name);
        if self.options.quoted && name != Atom::NIL && needs_quotes(text) {
            self.spell(|out| quote(out, text, '\''))
        } else {
            self.token(text)
        }
    }

    fn token(&mut self, text: &str) -> bool {
        self.spell(|out| out.push_str(text))
    }

    /// Writes a token, after a space if it would run into the last one. Says whether it took a space.
    #[inline]
    fn spell(&mut self, write: impl FnOnce(&mut String)) -> bool {
        let at = self.out.len();
        let last = self.out[self.start..].chars().next_back();
        write(self.out);
        let after = std::mem::replace(&mut self.after, After::Token);
        let apart = last.zip(self.out[at..].chars().next()).is_some_and(|(last, next)| match next {
            '(' | '{' => after != After::Token || is_word(last) || last == '\'',
            '\'' => last == '\'' || last.is_ascii_digit(),
            '"' => last == '"',
            '0'..='9' if after == After::Minus => true,
            _ => (is_word(last) && is_word(next)) || (is_symbol(last) && is_symbol(next)),
        });
        if apart {
            self.out.insert(at, ' ');
        }
        apart
    }
}
