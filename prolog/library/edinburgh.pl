:- module(edinburgh,
          [ see/1, seeing/1, seen/0, tell/1, append/1, telling/1, told/0,
            get0/1, get0/2, get/1, get/2, skip/1, skip/2, put/1, put/2, ttyflush/0,
            display/1, display/2, displayq/1, reconsult/1, unknown/2, 'C'/3
          ]).

/** <module> The input and output of Edinburgh Prolog, which courses still teach */

:- meta_predicate reconsult(:).

% switched(Direction, Source, Stream, Previous), the latest first.
:- dynamic switched/4.

%!  see(+Source) is det.
%   Makes Source the current input: a stream, `user`, or a file, which is opened unless already seen.
see(Source) :-
    current_input(Previous),
    switch(Source, input, read, Previous, Stream),
    set_input(Stream).

%!  seeing(?Source) is semidet.
%   Source is the current input, or `user` for the standard one.
seeing(Source) :-
    current_input(Stream),
    stream_name(Stream, user_input, Source).

%!  seen is det.
%   Closes the current input, and goes back to the one before it.
seen :-
    current_input(Stream),
    leave(Stream, user_input, Previous),
    set_input(Previous).

%!  tell(+Sink) is det.
%   Makes Sink the current output: a stream, `user`, or a file, which is opened unless already told.
tell(Sink) :-
    output_to(Sink, write).

%!  append(+File) is det.
%   Like tell/1, but writes after what File already holds.
append(File) :-
    output_to(File, append).

%!  telling(?Sink) is semidet.
%   Sink is the current output, or `user` for the standard one.
telling(Sink) :-
    current_output(Stream),
    stream_name(Stream, user_output, Sink).

%!  told is det.
%   Closes the current output, and goes back to the one before it.
told :-
    current_output(Stream),
    leave(Stream, user_output, Previous),
    set_output(Previous).

output_to(Sink, Mode) :-
    current_output(Previous),
    switch(Sink, output, Mode, Previous, Stream),
    set_output(Stream).

switch(Source, Direction, Mode, Previous, Stream) :-
    must_be(nonvar, Source),
    (   Source == user
    ->  atom_concat(user_, Direction, Stream)
    ;   is_stream(Source)
    ->  Stream = Source
    ;   switched(Direction, Source, Stream, _),
        is_stream(Stream)
    ->  true
    ;   open(Source, Mode, Stream),
        asserta(switched(Direction, Source, Stream, Previous))
    ).

leave(Stream, Standard, Previous) :-
    (   retract(switched(_, _, Stream, Previous)),
        is_stream(Previous)
    ->  true
    ;   Previous = Standard
    ),
    close(Stream).

stream_name(Stream, Standard, Name) :-
    (   stream_property(Stream, alias(Standard))
    ->  Name = user
    ;   nonvar(Name),
        switched(_, Name, Stream, _)
    ->  true
    ;   Name = Stream
    ).

%!  get0(-Code) is det.
%   The older name of get_code/1.
get0(Code) :-
    get_code(Code).

%!  get0(+Stream, -Code) is det.
%   The older name of get_code/2.
get0(Stream, Code) :-
    get_code(Stream, Code).

%!  get(-Code) is det.
%   Reads the next character that is not blank.
get(Code) :-
    current_input(Stream),
    get(Stream, Code).

%!  get(+Stream, -Code) is det.
%   Reads the next character of Stream that is not blank.
get(Stream, Code) :-
    get_code(Stream, Next),
    (   between(0, 32, Next)
    ->  get(Stream, Code)
    ;   Code = Next
    ).

%!  skip(+Char) is det.
%   Reads up to and including Char, a character or a code.
skip(Char) :-
    current_input(Stream),
    skip(Stream, Char).

%!  skip(+Stream, +Char) is det.
%   Reads Stream up to and including Char, a character or a code.
skip(Stream, Char) :-
    code_of(Char, Code),
    read_string(Stream, [Code], "", _, _).

%!  put(+Char) is det.
%   Writes a character, given as such or as a code.
put(Char) :-
    code_of(Char, Code),
    put_code(Code).

%!  put(+Stream, +Char) is det.
%   Writes a character to Stream, given as such or as a code.
put(Stream, Char) :-
    code_of(Char, Code),
    put_code(Stream, Code).

code_of(Char, Code) :-
    (   atom(Char)
    ->  char_code(Char, Code)
    ;   Code is Char
    ).

%!  ttyflush is det.
%   Flushes the standard output.
ttyflush :-
    flush_output(user_output).

%!  display(@Term) is det.
%   Writes Term with no operators, to show its structure.
display(Term) :-
    current_output(Stream),
    display(Stream, Term).

%!  display(+Stream, @Term) is det.
%   Writes Term to Stream with no operators.
display(Stream, Term) :-
    write_term(Stream, Term, [quoted(true), ignore_ops(true), no_lists(true)]).

%!  displayq(@Term) is det.
%   The same as display/1.
displayq(Term) :-
    display(Term).

%!  reconsult(:Files) is det.
%   The older name of consult/1.
reconsult(Files) :-
    consult(Files).

%!  unknown(-Old, +New) is semidet.
%   Reads and sets the flag `unknown`; `trace` stands for `error`.
unknown(Old, New) :-
    current_prolog_flag(unknown, Old),
    (   New == trace
    ->  set_prolog_flag(unknown, error)
    ;   set_prolog_flag(unknown, New)
    ).

%!  'C'(?List, ?Terminal, ?Rest) is semidet.
%   List is Terminal followed by Rest, as in grammar rules translated by hand.
'C'([Terminal|Rest], Terminal, Rest).
