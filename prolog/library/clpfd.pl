:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
            op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins),
            op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
            (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/1,
            all_different/1, all_distinct/1, label/1, labeling/2
          ]).

/** <module> transpose/2, for programs that import it from here

ludolog has no finite-domain solver. The operators are declared so that a program that uses them
loads, and each constraint raises an error that says why it cannot run.
*/

:- reexport(library(matrices)).

unsupported(Constraint) :-
    throw(error(existence_error(constraint_solver, clpfd),
                context(Constraint, 'finite-domain constraints are not supported'))).

%!  #=(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #= _ :- unsupported((#=)/2).

%!  #\=(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #\= _ :- unsupported((#\=)/2).

%!  #<(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #< _ :- unsupported((#<)/2).

%!  #>(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #> _ :- unsupported((#>)/2).

%!  #=<(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #=< _ :- unsupported((#=<)/2).

%!  #>=(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #>= _ :- unsupported((#>=)/2).

%!  in(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ in _ :- unsupported((in)/2).

%!  ins(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ ins _ :- unsupported((ins)/2).

%!  #<==>(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #<==> _ :- unsupported((#<==>)/2).

%!  #==>(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #==> _ :- unsupported((#==>)/2).

%!  #<==(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #<== _ :- unsupported((#<==)/2).

%!  #\/(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #\/ _ :- unsupported((#\/)/2).

%!  #/\(?A, ?B) is det.
%   Raises an error: constraints are not supported.
_ #/\ _ :- unsupported((#/\)/2).

%!  #\(?A) is det.
%   Raises an error: constraints are not supported.
#\ _ :- unsupported((#\)/1).

%!  all_different(+Variables) is det.
%   Raises an error: constraints are not supported.
all_different(_) :- unsupported(all_different/1).

%!  all_distinct(+Variables) is det.
%   Raises an error: constraints are not supported.
all_distinct(_) :- unsupported(all_distinct/1).

%!  label(+Variables) is det.
%   Raises an error: constraints are not supported.
label(_) :- unsupported(label/1).

%!  labeling(+Options, +Variables) is det.
%   Raises an error: constraints are not supported.
labeling(_, _) :- unsupported(labeling/2).
