//! The control constructs and the ISO core: the only predicates that a program cannot define.

/// Whether a predicate of this name and arity is reserved.
pub fn is_reserved(name: &str, arity: usize) -> bool {
    let arities = match name {
        "!" | "true" | "fail" | "false" | "repeat" => 0..=0,
        "halt" | "nl" | "flush_output" | "at_end_of_stream" => 0..=1,
        "call" => 1..=8,
        "\\+" | "once" | "throw" | "var" | "nonvar" | "atom" | "number" | "integer" | "float" | "atomic"
        | "compound" | "callable" | "ground" | "acyclic_term" | "asserta" | "assertz" | "retract"
        | "retractall" | "abolish" | "current_predicate" | "current_input" | "current_output"
        | "set_input" | "set_output" | "dynamic" | "discontiguous" | "multifile" | "initialization" => 1..=1,
        "close" | "get_char" | "get_code" | "get_byte" | "peek_char" | "peek_code" | "peek_byte"
        | "put_char" | "put_code" | "put_byte" | "read" | "write" | "writeq" | "write_canonical" => 1..=2,
        ","
        | ";"
        | "|"
        | "->"
        | "*->"
        | ":"
        | "="
        | "\\="
        | "=="
        | "\\=="
        | "@<"
        | "@>"
        | "@=<"
        | "@>="
        | "is"
        | "=:="
        | "=\\="
        | "<"
        | ">"
        | "=<"
        | ">="
        | "=.."
        | "copy_term"
        | "unify_with_occurs_check"
        | "subsumes_term"
        | "term_variables"
        | "sort"
        | "keysort"
        | "length"
        | "predicate_property"
        | "clause"
        | "atom_length"
        | "atom_chars"
        | "atom_codes"
        | "char_code"
        | "number_chars"
        | "number_codes"
        | "char_conversion"
        | "current_char_conversion"
        | "stream_property"
        | "set_stream_position"
        | "set_prolog_flag"
        | "current_prolog_flag" => 2..=2,
        "read_term" | "write_term" | "phrase" => 2..=3,
        "catch" | "findall" | "bagof" | "setof" | "functor" | "arg" | "compare" | "atom_concat" | "op"
        | "current_op" | "numbervars" => 3..=3,
        "open" => 3..=4,
        "sub_atom" => 5..=5,
        _ => return false,
    };
    arities.contains(&arity)
}
