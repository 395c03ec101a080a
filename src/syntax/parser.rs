//! Builds terms from tokens by operator precedence. Nesting lives in explicit stacks, so any depth reads.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::number::{negate, number};
use super::ops::{Fixity, MAX_PRIORITY, Op, Operators};
use super::token::{Lexer, Token};
use super::{Span, SyntaxError, SyntaxErrorKind as Kind};
use crate::term::{Atom, Cell, Heap, Number, atom, signal};

/// What quoted text reads as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextAs {
    #[default]
    Codes,
    Chars,
    Atom,
    String,
}

impl TextAs {
    pub fn build(self, heap: &mut Heap, text: &str) -> Cell {
        self.build_with_tail(heap, text, Cell::NIL)
    }

    /// The tail is that of a list; an atom or a string has none.
    pub fn build_with_tail(self, heap: &mut Heap, text: &str, tail: Cell) -> Cell {
        let chars = text.chars().inspect(|_| signal::give_way());
        match self {
            TextAs::Atom => heap.atom(text),
            TextAs::String => heap.string(text),
            TextAs::Codes => heap.list_with_tail(chars.map(code_of), tail),
            TextAs::Chars => {
                let atoms: SmallVec<Cell, 64> = chars.map(|c| atom_of(heap, c)).collect();
                heap.list_with_tail(atoms.into_iter().inspect(|_| signal::give_way()), tail)
            }
        }
    }
}

pub fn code_of(c: char) -> Cell {
    Cell::int(u32::from(c).into())
}

pub fn atom_of(heap: &mut Heap, c: char) -> Cell {
    heap.atom(c.encode_utf8(&mut [0; 4]))
}

/// Everything that decides how a text reads.
#[derive(Clone, Debug, Default)]
pub struct Syntax {
    pub ops: Operators,
    pub double_quotes: TextAs,
    pub back_quotes: TextAs,
}

/// A named variable of the term that was read.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub cell: Cell,
    pub first: Span,
    pub occurrences: usize,
}

/// Variables by name, in the order they first appear. `_` is not among them.
pub type Variables<'a> = IndexMap<&'a str, Variable, foldhash::fast::RandomState>;

#[derive(Debug)]
pub struct Parsed<'a> {
    pub term: Cell,
    pub variables: Variables<'a>,
    /// From the first token to the full stop.
    pub span: Span,
}

/// What may end a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    FullStop,
    FullStopOrEndOfText,
}

impl Syntax {
    pub fn standard(heap: &mut Heap) -> Self {
        let ops = Operators::standard(&mut heap.atoms);
        Syntax { ops, double_quotes: TextAs::String, back_quotes: TextAs::Codes }
    }

    /// Reads the next term, or `None` if only layout is left. After an error too, `lexer` is left past
    /// the full stop.
    pub fn parse<'a>(
        &self,
        heap: &mut Heap,
        lexer: &mut Lexer<'a>,
        ending: Ending,
    ) -> Result<Option<Parsed<'a>>, SyntaxError> {
        lexer.skip_layout()?;
        if lexer.rest().is_empty() {
            return Ok(None);
        }
        let start = *lexer;
        let mut parser = Parser::new(self, heap, start, ending);
        match parser.term() {
            Ok(term) => {
                *lexer = parser.lexer;
                let span = Span::new(start.offset(), lexer.offset());
                Ok(Some(Parsed { term, variables: parser.variables, span }))
            }
            Err(error) => {
                lexer.skip_clause();
                Err(error)
            }
        }
    }
}

/// The number that is the whole of `text`, but for layout and a sign before it.
pub fn parse_number(text: &str) -> Option<Number> {
    let mut lexer = Lexer::new(text, 0);
    lexer.skip_layout().ok()?;
    let signed = lexer.rest();
    let (rest, number) = number(signed.strip_prefix(['-', '+']).unwrap_or(signed)).ok()?;
    rest.is_empty().then(|| if signed.starts_with('-') { negate(number) } else { number })
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Round,
    Curly,
    Arguments(Atom),
    List,
    ListTail,
}

impl Bracket {
    fn pair(self) -> (char, char) {
        match self {
            Bracket::Round | Bracket::Arguments(_) => ('(', ')'),
            Bracket::Curly => ('{', '}'),
            Bracket::List | Bracket::ListTail => ('[', ']'),
        }
    }
}

/// Something that waits for the term being read.
#[derive(Clone, Copy)]
enum Pending {
    Operator {
        name: Atom,
        op: Op,
        span: Span,
    },
    /// Its items so far are the operands from `first` on.
    Bracket {
        first: usize,
    },
}

/// What the parser expects next.
enum Next {
    Operand,
    Operator,
    Nothing,
}

struct Parser<'a, 'b> {
    syntax: &'b Syntax,
    heap: &'b mut Heap,
    lexer: Lexer<'a>,
    ending: Ending,
    operands: SmallVec<Cell, 16>,
    /// The priority of the last operand.
    priority: u16,
    pending: SmallVec<Pending, 8>,
    /// The brackets among `pending`, so that the innermost is found at once.
    brackets: SmallVec<(Bracket, Span), 4>,
    variables: Variables<'a>,
    previous: Span,
    after_name: bool,
}

type Step = Result<Next, SyntaxError>;

fn starts_term(token: Result<(Token, Span), SyntaxError>) -> bool {
    !matches!(
        token,
        Ok((Token::Close(_) | Token::Comma | Token::Bar | Token::FullStop | Token::EndOfText, _))
    )
}

impl<'a, 'b> Parser<'a, 'b> {
    fn new(syntax: &'b Syntax, heap: &'b mut Heap, lexer: Lexer<'a>, ending: Ending) -> Self {
        Parser {
            syntax,
            heap,
            lexer,
            ending,
            operands: SmallVec::new(),
            priority: 0,
            pending: SmallVec::new(),
            brackets: SmallVec::new(),
            variables: Variables::default(),
            previous: Span::default(),
            after_name: false,
        }
    }

    fn term(&mut self) -> Result<Cell, SyntaxError> {
        let mut next = Next::Operand;
        loop {
            signal::give_way();
            let (token, span) = self.lexer.token()?;
            let is_name = matches!(token, Token::Name(_) | Token::QuotedName(_));
            next = match next {
                Next::Operand => self.operand(token, span)?,
                _ => self.operator(token, span)?,
            };
            if let Next::Nothing = next {
                return Ok(self.operands[0]);
            }
            (self.previous, self.after_name) = (span, is_name);
        }
    }

    fn operand(&mut self, token: Token<'a>, span: Span) -> Step {
        let term = match token {
            Token::Name("-") if self.lexer.rest().starts_with(|c: char| c.is_ascii_digit()) => {
                let (Token::Number(number), _) = self.lexer.token()? else { unreachable!("a digit follows") };
                self.heap.number(&negate(number))
            }
            Token::Name(name) => {
                let name = self.heap.atoms.intern(name);
                return self.name(name, span);
            }
            Token::QuotedName(name) => {
                let name = self.heap.atoms.intern(&name);
                return self.name(name, span);
            }
            Token::Variable(_) if self.at_arguments() => return Err(Kind::VariableWithArguments.at(span)),
            Token::Variable(name) => self.variable(name, span),
            Token::Number(number) => self.heap.number(&number),
            Token::DoubleQuoted(text) => self.syntax.double_quotes.build(self.heap, &text),
            Token::BackQuoted(text) => self.syntax.back_quotes.build(self.heap, &text),
            Token::Open('[') if self.skip(']') => return self.name(Atom::NIL, span),
            Token::Open('{') if self.skip('}') => return self.name(atom!("{}"), span),
            Token::Open('[') => return self.open(Bracket::List, span),
            Token::Open('{') => return self.open(Bracket::Curly, span),
            Token::Open(_) => return self.open(Bracket::Round, span),
            Token::EndOfText => return Err(self.unclosed_or(Kind::MissingFullStop.at(self.previous))),
            _ => return Err(Kind::TermExpected.at(span)),
        };
        self.push(term)
    }

    fn name(&mut self, name: Atom, span: Span) -> Step {
        if self.at_arguments() {
            let (_, opened) = self.lexer.token()?;
            if !self.skip(')') {
                return self.open(Bracket::Arguments(name), opened);
            }
            let term = self.heap.compound(name, &[]);
            return self.push(term);
        }
        if !self.lexer.rest().starts_with([',', ')', ']'])
            && let Some(op) = self.syntax.ops.meanings(name).read_as(Fixity::Prefix)
            && self.has_operand(op)
        {
            self.pending.push(Pending::Operator { name, op, span });
            return Ok(Next::Operand);
        }
        self.push(name.into())
    }

    /// Whether the prefix operator just read applies to what follows. If not, it is an atom, as in `- = x`.
    fn has_operand(&mut self, prefix: Op) -> bool {
        let mut ahead = self.lexer;
        let next = match ahead.token() {
            Ok((Token::Name("-"), _))
                if !prefix.tolerated && ahead.rest().starts_with(|c: char| c.is_ascii_digit()) =>
            {
                return true;
            }
            Ok((Token::Name(name), _)) => self.heap.atoms.intern(name),
            Ok((Token::QuotedName(name), _)) if prefix.tolerated => self.heap.atoms.intern(&name),
            other => return starts_term(other),
        };
        let next = self.syntax.ops.meanings(next);
        if prefix.tolerated && next.declared(Fixity::Postfix).is_some() {
            return false;
        }
        let may_start_operand = ahead.rest().starts_with('(') || next.read_as(Fixity::Prefix).is_some();
        next.declared(Fixity::Infix).is_none()
            || (may_start_operand && !prefix.tolerated)
            || !starts_term(ahead.token())
    }

    fn variable(&mut self, name: &'a str, first: Span) -> Cell {
        if name == "_" {
            return self.heap.new_var();
        }
        let fresh = || Variable { cell: self.heap.new_var(), first, occurrences: 0 };
        let variable = self.variables.entry(name).or_insert_with(fresh);
        variable.occurrences += 1;
        variable.cell
    }

    fn operator(&mut self, token: Token<'a>, span: Span) -> Step {
        let bracket = self.brackets.last().map(|&(bracket, _)| bracket);
        let name = match (token, bracket) {
            (Token::Comma, Some(Bracket::Arguments(_) | Bracket::List)) => {
                self.reduce_above(MAX_PRIORITY + 1)?;
                return Ok(Next::Operand);
            }
            (Token::Bar, Some(Bracket::List)) => {
                self.reduce_above(MAX_PRIORITY + 1)?;
                self.brackets.last_mut().expect("a list is open").0 = Bracket::ListTail;
                return Ok(Next::Operand);
            }
            (Token::Comma | Token::Bar, Some(Bracket::ListTail)) => return Err(Kind::BadListTail.at(span)),
            (Token::Comma, _) => atom!(","),
            (Token::Bar, _) => atom!("|"),
            (Token::Name(name), _) => self.heap.atoms.intern(name),
            (Token::QuotedName(name), _) if name != "," && name != "|" => self.heap.atoms.intern(&name),
            (Token::Close(closer), _) => return self.close(closer, span),
            (Token::FullStop, None) => return self.finish(),
            (Token::EndOfText, None) if self.ending == Ending::FullStopOrEndOfText => return self.finish(),
            (Token::FullStop, _) => return Err(self.unclosed_or(Kind::MissingFullStop.at(span))),
            (Token::EndOfText, _) => return Err(self.unclosed_or(Kind::MissingFullStop.at(self.previous))),
            (Token::Open('('), _) if self.after_name => {
                return Err(Kind::SpaceBeforeArguments { name: self.previous }.at(span));
            }
            _ => return Err(Kind::OperatorExpected { previous: self.previous }.at(span)),
        };
        let meanings = self.syntax.ops.meanings(name);
        let op = match (meanings.read_as(Fixity::Infix), meanings.read_as(Fixity::Postfix)) {
            (Some(infix), Some(_)) if !infix.tolerated && starts_term({ self.lexer }.token()) => infix,
            (Some(op), None) | (_, Some(op)) => op,
            (None, None) => return Err(Kind::OperatorExpected { previous: self.previous }.at(span)),
        };
        self.reduce_above(op.priority)?;
        if self.priority > op.left() {
            return Err(Kind::PriorityClash.at(span));
        }
        if op.specifier.fixity() == Fixity::Postfix {
            self.apply(name, 1, op.priority);
            return Ok(Next::Operator);
        }
        self.pending.push(Pending::Operator { name, op, span });
        Ok(Next::Operand)
    }

    /// Applies the waiting operators whose right operand cannot hold a term of this priority.
    fn reduce_above(&mut self, priority: u16) -> Result<(), SyntaxError> {
        while let Some(&Pending::Operator { name, op, span }) = self.pending.last()
            && op.right() < priority
        {
            if self.priority > op.right() {
                return Err(Kind::PriorityClash.at(span));
            }
            self.pending.pop();
            self.apply(name, if op.specifier.fixity() == Fixity::Infix { 2 } else { 1 }, op.priority);
        }
        Ok(())
    }

    fn apply(&mut self, name: Atom, arity: usize, priority: u16) {
        let first = self.operands.len() - arity;
        self.operands[first] = self.heap.compound(name, &self.operands[first..]);
        self.operands.truncate(first + 1);
        self.priority = priority;
    }

    fn open(&mut self, bracket: Bracket, span: Span) -> Step {
        self.pending.push(Pending::Bracket { first: self.operands.len() });
        self.brackets.push((bracket, span));
        Ok(Next::Operand)
    }

    fn close(&mut self, closer: char, span: Span) -> Step {
        let Some((bracket, _)) =
            self.brackets.last().copied().filter(|(bracket, _)| bracket.pair().1 == closer)
        else {
            return Err(self.unclosed_or(Kind::UnopenedBracket(closer).at(span)));
        };
        self.brackets.pop();
        self.reduce_above(MAX_PRIORITY + 1)?;
        let Some(Pending::Bracket { first }) = self.pending.pop() else { unreachable!("a bracket was open") };
        let items = &self.operands[first..];
        let term = match bracket {
            Bracket::Round => items[0],
            Bracket::Curly => self.heap.compound(atom!("{}"), items),
            Bracket::Arguments(name) => self.heap.compound(name, items),
            Bracket::List => self.heap.list(items),
            Bracket::ListTail => {
                self.heap.list_with_tail(items[..items.len() - 1].iter().copied(), items[items.len() - 1])
            }
        };
        self.operands.truncate(first);
        self.push(term)
    }

    fn finish(&mut self) -> Step {
        self.reduce_above(MAX_PRIORITY + 1).map(|()| Next::Nothing)
    }

    fn push(&mut self, term: Cell) -> Step {
        self.operands.push(term);
        self.priority = 0;
        Ok(Next::Operator)
    }

    fn at_arguments(&self) -> bool {
        self.lexer.rest().starts_with('(')
    }

    /// Takes the closing bracket if it is the next token.
    fn skip(&mut self, closer: char) -> bool {
        let mut ahead = self.lexer;
        let found = ahead.skip_layout().is_ok() && ahead.rest().starts_with(closer) && ahead.token().is_ok();
        if found {
            self.lexer = ahead;
        }
        found
    }

    /// Blames the innermost open bracket, if there is one.
    fn unclosed_or(&self, error: SyntaxError) -> SyntaxError {
        match self.brackets.last() {
            Some(&(bracket, opened)) => {
                Kind::UnclosedBracket { bracket: bracket.pair().0, opened }.at(error.span)
            }
            None => error,
        }
    }
}
