:- module(ansi_term, [ansi_format/3, tty_clear/0]).

/** <module> Colour on a terminal */

:- meta_predicate ansi_format(+, +, :).

%!  ansi_format(+Attributes, +Format, :Arguments) is det.
%   Like format/2, in a style such as `[bold, fg(red)]` if the output is a terminal.
ansi_format(Attributes, Format, Arguments) :-
    (   to_terminal,
        \+ getenv('NO_COLOR', _)
    ->  flatten([Attributes], List),
        convlist(parameters, List, Nested),
        flatten(Nested, Parameters),
        atomic_list_concat(Parameters, ;, Style),
        format(string(Text), Format, Arguments),
        format("\e[~wm~s\e[0m", [Style, Text])
    ;   format(Format, Arguments)
    ).

%!  tty_clear is det.
%   Clears the screen, if the output is a terminal.
tty_clear :-
    (   to_terminal
    ->  format("\e[H\e[2J")
    ;   true
    ).

to_terminal :-
    current_output(Stream),
    stream_property(Stream, tty(true)).

parameters(Style, Number) :-
    nth0(Number, [reset, bold, faint, italic, underline, blink(slow), blink(rapid), negative,
                  conceal, crossed_out], Style).
parameters(fg(Colour), Parameters) :- colour(Colour, 30, Parameters).
parameters(bg(Colour), Parameters) :- colour(Colour, 40, Parameters).
parameters(hfg(Colour), Parameters) :- colour(Colour, 90, Parameters).
parameters(hbg(Colour), Parameters) :- colour(Colour, 100, Parameters).
parameters(fg8(Index), [38, 5, Index]).
parameters(bg8(Index), [48, 5, Index]).
parameters(fg(Red, Green, Blue), [38, 2, Red, Green, Blue]).
parameters(bg(Red, Green, Blue), [48, 2, Red, Green, Blue]).

colour(Name, Base, Number) :-
    nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white, -, default], Name),
    Number is Base+Offset.
colour(Index, Base, [Extended, 5, Index]) :-
    integer(Index),
    Extended is Base+8.
colour(Hex, Base, [Extended, 2, Red, Green, Blue]) :-
    atom(Hex),
    atom_concat(#, Digits, Hex),
    atom_concat('0x', Digits, Text),
    atom_number(Text, Value),
    Extended is Base+8,
    Red is Value>>16,
    Green is Value>>8 /\ 255,
    Blue is Value /\ 255.
