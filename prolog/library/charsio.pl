:- module(charsio,
          [ format_to_chars/3, write_to_chars/2, atom_to_chars/2, number_to_chars/2, read_from_chars/2,
            read_term_from_chars/3, open_chars_stream/2, with_output_to_chars/2
          ]).

/** <module> Input and output on lists of codes */

:- meta_predicate format_to_chars(+, :, -), with_output_to_chars(0, -).

%!  format_to_chars(+Format, :Arguments, -Codes) is det.
%   Codes are what format/2 would write.
format_to_chars(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

%!  write_to_chars(@Term, -Codes) is det.
%   Codes are what write/1 would write.
write_to_chars(Term, Codes) :-
    format(codes(Codes), "~w", [Term]).

%!  atom_to_chars(+Atom, -Codes) is det.
%   The same as write_to_chars/2.
atom_to_chars(Atom, Codes) :-
    write_to_chars(Atom, Codes).

%!  number_to_chars(+Number, -Codes) is det.
%   The same as write_to_chars/2.
number_to_chars(Number, Codes) :-
    write_to_chars(Number, Codes).

%!  read_from_chars(+Codes, -Term) is det.
%   Codes spell Term.
read_from_chars(Codes, Term) :-
    read_term_from_atom(Codes, Term, []).

%!  read_term_from_chars(+Codes, -Term, +Options) is det.
%   The same as read_term_from_atom/3.
read_term_from_chars(Codes, Term, Options) :-
    read_term_from_atom(Codes, Term, Options).

%!  open_chars_stream(+Codes, -Stream) is det.
%   The same as open_string/2.
open_chars_stream(Codes, Stream) :-
    open_string(Codes, Stream).

%!  with_output_to_chars(:Goal, -Codes) is semidet.
%   Codes are what Goal writes.
with_output_to_chars(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).
