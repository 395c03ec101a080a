use super::*;
use crate::term::Heap;

fn rewrite(text: &str, options: &WriteOptions) -> Result<String, SyntaxError> {
    let mut heap = Heap::default();
    let syntax = Syntax::standard(&mut heap);
    let parsed = syntax.parse(&mut heap, &mut Lexer::new(text, 0), Ending::FullStopOrEndOfText)?;
    let mut out = String::new();
    write_term(&mut out, &heap, &syntax.ops, options, parsed.expect("a term").term);
    Ok(out)
}

fn canonical(text: &str) -> String {
    rewrite(text, &WriteOptions { ignore_ops: true, ..WriteOptions::writeq() }).unwrap()
}

fn error(text: &str) -> SyntaxError {
    rewrite(text, &WriteOptions::writeq()).unwrap_err()
}

#[test]
fn operators_group_by_priority() {
    assert_eq!(canonical("1 - 2 - 3 * 4 ^ 5 ^ 6"), "-(-(1,2),*(3,^(4,^(5,6))))");
    assert_eq!(canonical("a :- \\+ b, c ; d"), ":-(a,;(','(\\+(b),c),d))");
    assert_eq!(canonical("[- 1, -1, - (1), -(1), a-1, - = +]"), "[-(1),-1,-(1),-(1),-(a,1),=(-,+)]");
    assert_eq!(canonical("f(a :- b, dynamic, g())"), "f(:-(a,b),dynamic,g())");
}

#[test]
fn eclipse_operators_leave_other_programs_alone() {
    assert_eq!(canonical("not a, not (b, c)"), "','(not(a),not(','(b,c)))");
    assert_eq!(canonical("[not-1, do = not]"), "[-(not,1),=(do,not)]");
    assert_eq!(rewrite("do(not(a), b)", &WriteOptions::writeq()).unwrap(), "do(not(a),b)");
    assert_eq!(canonical("a./* comment */ b."), "a");
}

#[test]
fn numbers_and_escapes() {
    assert_eq!(
        canonical("[0'a, 0''', 0x1f, 2'101, 1_000, 2r4, 1e3, 1.5e-7]"),
        "[97,39,31,5,1000,1r2,1000.0,1.5e-7]"
    );
    assert_eq!(canonical("-9223372036854775808"), "-9223372036854775808");
    assert_eq!(canonical(r"'\x41\\u00e9\101\''\n'"), r"'AéA\'\n'");
}

#[test]
fn written_terms_read_back_the_same() {
    for text in
        ["1-(2-3)", "- 1", "- -1", "1- -1", "- (a+b)", "\\+a", "(-)=(-)", "a mod (b+c)", "f((a,b),[c|d],{e})"]
    {
        assert_eq!(rewrite(text, &WriteOptions::writeq()).unwrap(), text);
    }
}

#[test]
fn errors_point_at_their_cause() {
    let unclosed = SyntaxErrorKind::UnclosedBracket { bracket: '[', opened: Span::new(2, 3) };
    assert_eq!(error("f([a, b)."), unclosed.at(Span::new(7, 8)));
    assert_eq!(error("a('b)."), SyntaxErrorKind::UnclosedQuote.at(Span::new(2, 3)));
    assert_eq!(error("a /* b"), SyntaxErrorKind::UnclosedComment.at(Span::new(2, 4)));
    assert_eq!(error("foo (X)").kind, SyntaxErrorKind::SpaceBeforeArguments { name: Span::new(0, 3) });
    assert_eq!(error("a = b = c").kind, SyntaxErrorKind::PriorityClash);
    assert_eq!(error("write(‘a’)").kind, SyntaxErrorKind::TypographicQuote('‘'));
}

#[test]
fn reading_resumes_after_the_next_full_stop() {
    let mut heap = Heap::default();
    let syntax = Syntax::standard(&mut heap);
    let mut lexer = Lexer::new("a b '. '. f(X, _, Y, X).", 0);
    assert!(syntax.parse(&mut heap, &mut lexer, Ending::FullStop).is_err());
    let next = syntax.parse(&mut heap, &mut lexer, Ending::FullStop).unwrap().unwrap();
    let counts: Vec<_> =
        next.variables.iter().map(|(&name, variable)| (name, variable.occurrences)).collect();
    assert_eq!((next.span, counts), (Span::new(10, 24), vec![("X", 2), ("Y", 1)]));
}

#[test]
fn depth_takes_no_stack() {
    let depth = 1_000_000;
    for text in
        ["f(".repeat(depth) + "a" + &")".repeat(depth), "a+".repeat(depth) + "a", "a^".repeat(depth) + "a"]
    {
        assert!(rewrite(&text, &WriteOptions::writeq()).unwrap() == text);
    }
}
