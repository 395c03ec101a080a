:- module(games_play, [play_game/3]).

/** <module> Play any two-player game against the machine, in the terminal */

:- use_module(library(games), [alphabeta/7, winning_move/4]).

:- meta_predicate play_game(:, +, :).

%!  play_game(:Move, +Start, :Options) is det.
%   Plays from Start, reading the user's moves from the current input until the game or the input ends.
%   The options are `show(Show)`, `name(Name)`, `first(Who)`, `misere(Bool)`, `machine(Choose)`, and
%   `eval(Eval)` with `depth(Depth)`, `time(Seconds)`, `final(Test)`, `player(Side)`, `players(Max, Min)`.
play_game(Move, Start, Qualified) :-
    strip_module(Qualified, Module, Options),
    must_be(list, Options),
    maplist(check_option, Options),
    option(first(Who), Options, user),
    must_be(oneof([user, machine]), Who),
    option(player(Side), Options, max),
    must_be(oneof([max, min]), Side),
    format("Type a move, or: moves, hint, undo, swap, quit.~n"),
    turn(game(Move, Module, Options), state(Start, Side), Who, []).

check_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option, [ show(_), name(_), first(_), misere(_), machine(_), eval(_), depth(_),
                            time(_), final(_), player(_), players(_, _) ])
    ->  true
    ;   domain_error(play_option, Option)
    ).

closure(game(_, Module, Options), Name, Module:Closure) :-
    Option =.. [Name, Closure],
    memberchk(Option, Options).

% History has the states in which the user has moved, latest first.
turn(Game, State, Who, History) :-
    show(Game, State),
    named_moves(Game, State, Moves),
    (   Moves == []
    ->  verdict(Game, State, Who, Verdict),
        format("~w~n", [Verdict])
    ;   Who == user
    ->  ask(Game, State, Moves, History)
    ;   best_move(Game, State, Moves, Name-Next),
        format("I play ~w.~n", [Name]),
        turn(Game, Next, user, History)
    ).

show(Game, state(Pos, _)) :-
    nl,
    (   closure(Game, show, Show)
    ->  \+ \+ ignore(call(Show, Pos))
    ;   print(Pos),
        nl
    ).

% Moves has Name-State for each legal move. Without name/1, a move is named by where it leads.
named_moves(Game, state(Pos, Side), Moves) :-
    Game = game(Move, _, Options),
    append(Options, [players(none, none)], WithDefault),
    memberchk(players(Max, Min), WithDefault),
    games:sides(Max, Min, Move, MaxMove, MinMove),
    (   closure(Game, final, Final)
    ->  true
    ;   Final = none
    ),
    games:root_moves(Side, MaxMove, MinMove, Final, Pos, inf, Successors),
    memberchk(Side-Other, [max-min, min-max]),
    findall(Name-state(Next, Other),
            ( member(Next, Successors),
              move_name(Game, Pos, Next, Name)
            ),
            Moves).

move_name(Game, Pos, Next, Name) :-
    copy_term(Pos-Next, From-To),
    (   closure(Game, name, Namer),
        call(Namer, From, To, Shown)
    ->  true
    ;   term_variables(To, Free),
        maplist(=('_'), Free),
        Shown = To
    ),
    format(string(Name), "~w", [Shown]).

ask(Game, State, Moves, History) :-
    format("Your move: "),
    flush_output,
    current_input(Input),
    setup_call_cleanup(prompt(Old, ''), read_line_to_string(Input, Line), prompt(_, Old)),
    (   Line == end_of_file
    ->  nl
    ;   words(Line, Words),
        obey(Words, Game, State, Moves, History)
    ).

% So that `2,3`, `2 3.` and `[2, 3]` are the same move.
words(Text, Words) :-
    string_lower(Text, Lower),
    split_string(Lower, " \t\r,.()[]", "", Parts),
    exclude(==(""), Parts, Words).

obey(Words, Game, State, Moves, History) :-
    (   member(Name-Next, Moves),
        words(Name, Words)
    ->  turn(Game, Next, machine, [State|History])
    ;   Words == ["quit"]
    ->  true
    ;   Words == ["swap"]
    ->  turn(Game, State, machine, [State|History])
    ;   Words == ["undo"],
        History = [Earlier|Rest]
    ->  turn(Game, Earlier, user, Rest)
    ;   advise(Words, Game, State, Moves),
        ask(Game, State, Moves, History)
    ).

advise(Words, Game, State, Moves) :-
    pairs_keys(Moves, Names),
    atomic_list_concat(Names, ' | ', Listed),
    (   Words == ["hint"]
    ->  best_move(Game, State, Moves, Name-_),
        format("I would play ~w.~n", [Name])
    ;   Words == ["undo"]
    ->  format("There is no move to take back.~n")
    ;   memberchk(Words, [[], ["moves"], ["help"]])
    ->  format("You can play: ~w~n", [Listed])
    ;   format("That is not a legal move. You can play: ~w~n", [Listed])
    ).

% In a lost position the machine plays on, as the user may yet go wrong.
best_move(Game, State, Moves, Best) :-
    (   choice(Game, State, Chosen),
        member(Best, Moves),
        Best = _-state(Next, _),
        Next =@= Chosen
    ->  true
    ;   Moves = [Best|_]
    ).

choice(Game, state(Pos, Side), Next) :-
    Game = game(Move, Module, Options),
    (   closure(Game, machine, Choose)
    ->  copy_term(Pos, Copy),
        call(Choose, Side, Copy, Next)
    ;   closure(Game, eval, Eval)
    ->  option(depth(Depth), Options, inf),
        include(among([time(_), final(_), players(_, _)]), Options, Passed),
        alphabeta(Move, Eval, Pos, Depth, Next, _, Module:[player(Side)|Passed])
    ;   include(among([misere(_)]), Options, Passed),
        winning_move(Move, Pos, Next, Passed)
    ).

among(Patterns, Option) :-
    \+ \+ memberchk(Option, Patterns).

% The game is over, and it would be the turn of Who, who plays Side.
verdict(Game, state(Pos, Side), Who, Verdict) :-
    Game = game(Move, _, Options),
    (   closure(Game, eval, Eval)
    ->  alphabeta(Move, Eval, Pos, 0, _, Value, []),
        memberchk(Side-Sign, [max-1, min-(-1)]),
        Gain is Sign*sign(Value)
    ;   memberchk(misere(true), Options)
    ->  Gain = 1
    ;   Gain = -1
    ),
    (   Gain =:= 0
    ->  Verdict = "It is a draw."
    ;   ( Gain > 0 -> Who == user ; Who == machine )
    ->  Verdict = "You win!"
    ;   Verdict = "I win."
    ).
