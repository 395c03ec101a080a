:- module(main, [main/0]).

/** <module> The entry of a script. It is there only after `use_module(library(main))` */

%!  main is semidet.
%   Calls the program's `main/1` with the arguments of the command.
main :-
    current_prolog_flag(argv, Arguments),
    user:main(Arguments).
