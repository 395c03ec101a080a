:- module('$compatibility',
          [ module_transparent/1, volatile/1, det/1, mode/1, non_terminal/1, require/1, license/1,
            autoload/1, autoload/2, set_prolog_stack/2, garbage_collect_atoms/0, trim_stacks/0,
            with_mutex/2, catch_with_backtrace/3, nb_linkval/2, otherwise/0, prolog_flag/2, setlocale/3
          ]).

/** <module> What programs ask of other Prologs, and costs little or nothing here */

:- meta_predicate
    autoload(:), autoload(:, +), module_transparent(:), with_mutex(+, 0), catch_with_backtrace(0, ?, 0).

%!  module_transparent(:Predicates) is det.
%   Does nothing: declare the arguments that are goals with meta_predicate/1.
module_transparent(_).

%!  volatile(+Predicates) is det.
%   Does nothing, since there are no saved states.
volatile(_).

%!  det(+Predicates) is det.
%   Does nothing: determinism is not checked.
det(_).

%!  mode(+Heads) is det.
%   Does nothing: modes are seen at run time.
mode(_).

%!  non_terminal(+Predicates) is det.
%   Does nothing.
non_terminal(_).

%!  require(+Predicates) is det.
%   Does nothing, since the library loads on demand.
require(_).

%!  license(+License) is det.
%   Does nothing.
license(_).

%!  autoload(:File) is det.
%   The same as use_module/1.
autoload(File) :-
    use_module(File).

%!  autoload(:File, +Imports) is det.
%   The same as use_module/2.
autoload(File, Imports) :-
    use_module(File, Imports).

%!  set_prolog_stack(+Stack, +Setting) is det.
%   With `limit(Bytes)`, raises the flag `stack_limit` to at least that. Other settings do nothing.
set_prolog_stack(_, Setting) :-
    (   Setting = limit(Bytes)
    ->  current_prolog_flag(stack_limit, Old),
        New is max(Old, integer(Bytes)),
        set_prolog_flag(stack_limit, New)
    ;   true
    ).

%!  garbage_collect_atoms is det.
%   The same as garbage_collect/0.
garbage_collect_atoms :-
    garbage_collect.

%!  trim_stacks is det.
%   Does nothing, since each collection trims the stacks.
trim_stacks.

%!  with_mutex(+Mutex, :Goal) is semidet.
%   The same as once/1, since an engine has one thread.
with_mutex(_, Goal) :-
    once(Goal).

%!  catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%   The same as catch/3.
catch_with_backtrace(Goal, Catcher, Recovery) :-
    catch(Goal, Catcher, Recovery).

%!  nb_linkval(+Name, @Value) is det.
%   The same as nb_setval/2.
nb_linkval(Name, Value) :-
    nb_setval(Name, Value).

%!  otherwise is det.
%   The same as true/0.
otherwise.

%!  prolog_flag(?Flag, ?Value) is nondet.
%   The older name of current_prolog_flag/2.
prolog_flag(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%!  setlocale(+Category, -Old, +New) is det.
%   Old is `'C.UTF-8'`, the only locale.
setlocale(_, 'C.UTF-8', _).
