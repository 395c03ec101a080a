:- module(trees, [proof/1, proof/2, search_tree/1, search_tree/2]).

/** <module> Proof trees and search trees

Both build `tree(Label, Note, Tone, Children)`, which is printed as text, or drawn if the option
`file(File)` names an SVG or a DOT file. The option `nodes(Most)` bounds the size, at first to 200.
*/

:- use_module(library(interpreter), []).

:- meta_predicate proof(0), proof(0, +), search_tree(0), search_tree(0, +).

:- dynamic node/4, has_succeeded/1, untried/2.

%!  proof(:Goal) is nondet.
%   Calls Goal, and prints the goals that proved each answer as a tree.
proof(Goal) :-
    proof(Goal, []).

%!  proof(:Goal, +Options) is nondet.
%   Like proof/1, with the options `file(File)` and `nodes(Most)`.
proof(Goal, Options) :-
    most_nodes(Options, [], Most),
    Top = proved(Goal, _),
    '$assign'(2, Top, []),
    interpreter:observe(Goal, trees:prove(Top)),
    arg(2, Top, Latest),
    (   Latest = [Root]
    ->  true
    ;   Root = Top
    ),
    proof_tree(Root, Tree, Most-[], _),
    output(Tree, Options).

% Backtracking takes a failed attempt out of its parent again.
prove(Parent, Goal) :-
    (   Goal = _:(!)
    ->  true
    ;   Node = proved(Goal, _),
        '$assign'(2, Node, []),
        arg(2, Parent, Earlier),
        '$assign'(2, Parent, [Node|Earlier]),
        interpreter:run(Goal, trees:prove(Node))
    ).

proof_tree(proved(Goal, Latest), tree(Label, "", Tone, Children), Room0-Names0, State) :-
    label(Goal, Label, Names0, Names),
    (   Latest == []
    ->  Tone = won
    ;   Tone = plain
    ),
    Room is Room0-1,
    reverse(Latest, Proofs),
    proof_trees(Proofs, Children, Room-Names, State).

proof_trees([], [], State, State).
proof_trees([Proof|Proofs], [Tree|Trees], Room-Names, State) :-
    (   Room > 0
    ->  proof_tree(Proof, Tree, Room-Names, Later),
        proof_trees(Proofs, Trees, Later, State)
    ;   Tree = tree("...", "", pruned, []),
        Trees = [],
        State = Room-Names
    ).

%!  search_tree(:Goal) is det.
%   Prints the tree that the search for all the answers of Goal goes through, with failures and cuts.
search_tree(Goal) :-
    search_tree(Goal, []).

%!  search_tree(:Goal, +Options) is det.
%   Like search_tree/1, with the options `file(File)`, `nodes(Most)` and `depth(Most)`, which is 25 goals
%   on a branch unless it is given.
search_tree(Goal, Options) :-
    most_nodes(Options, [depth(_)], Most),
    option(depth(Deepest), Options, 25),
    must_be(positive_integer, Deepest),
    maplist(retractall, [node(_, _, _, _), has_succeeded(_), untried(_, _)]),
    duplicate_term(search(at(0, 0, []), 0, Most, Deepest), Search),
    catch(forall(interpreter:observe(Goal, trees:explore(Search)), add_goal(Search, answer, Goal, _)),
          '$tree_is_full',
          retractall(untried(_, _))),
    branches(0, Trees),
    (   Trees = [Tree]
    ->  true
    ;   label(Goal, Label, [], _),
        Tree = tree(Label, "", plain, Trees)
    ),
    output(Tree, Options).

% The first argument of Search follows the branch, and its second counts the nodes.
explore(Search, Goal) :-
    Search = search(at(_, Depth, _), _, _, Deepest),
    (   Depth >= Deepest
    ->  add_node(Search, more, "...", _),
        fail
    ;   Goal = _:(!)
    ->  add_goal(Search, cut, user:(!), _)
    ;   add_goal(Search, goal, Goal, Id),
        (   '$user_goal'(Goal, Module, Head)
        ->  interpreter:matching_clauses(Module:Head, Clauses),
            forall(member(Reference-(Own :- _), Clauses),
                   ( label(user:Own, Label, [], _), assertz(untried(Id, Reference-Label)) )),
            interpreter:run_clauses(trees:try_clause(Clauses, Head, Id), Module, trees:explore(Search))
        ;   interpreter:run_builtin(Goal, trees:explore(Search))
        ),
        assertz(has_succeeded(Id))
    ).

try_clause(Clauses, Head, Id, Body) :-
    member(Reference-Clause, Clauses),
    retractall(untried(Id, Reference-_)),
    Clause = (Head :- Body).

add_goal(Search, Kind, Goal, Id) :-
    arg(1, Search, at(_, Depth, Names0)),
    label(Goal, Label, Names0, Names),
    add_node(Search, Kind, Label, Id),
    Deeper is Depth+1,
    '$assign'(1, Search, at(Id, Deeper, Names)).

add_node(Search, Kind, Label, Id) :-
    Search = search(at(Parent, _, _), Count, Most, _),
    Id is Count+1,
    '$nb_assign'(2, Search, Id),
    (   Id =< Most
    ->  assertz(node(Parent, Id, Kind, Label))
    ;   assertz(node(Parent, Id, more, "... (the tree is too large to show whole)")),
        throw('$tree_is_full')
    ).

branches(Parent, Trees) :-
    findall(Tree, branch(Parent, Tree), Trees).

branch(Parent, tree(Label, Note, Tone, Children)) :-
    node(Parent, Id, Kind, Label),
    branches(Id, Children),
    (   Kind == goal,
        Children == [],
        \+ has_succeeded(Id)
    ->  look(failure, Note, Tone)
    ;   look(Kind, Note, Tone)
    ).
branch(Parent, tree(Label, "cut off", pruned, [])) :-
    untried(Parent, _-Label).

look(goal, "", plain).
look(failure, "fails", lost).
look(answer, "answer", won).
look(cut, "", max).
look(more, "", pruned).

% A variable keeps its name, from Names0, all along a branch.
label(Qualified, Label, Names0, Names) :-
    interpreter:shown(Qualified, Goal),
    term_variables(Goal, Variables),
    foldl(name_variable, Variables, Names0, Names),
    include(is_unbound, Names, Latest),
    reverse(Latest, Current),
    format(string(Label), "~W",
           [Goal, [quoted(true), spacing(next_argument), max_depth(20), variable_names(Current)]]).

name_variable(Variable, Names0, Names) :-
    (   member(_ = Known, Names0),
        Known == Variable
    ->  Names = Names0
    ;   length(Names0, Count),
        format(atom(Name), "~p", ['$VAR'(Count)]),
        Names = [Name = Variable|Names0]
    ).

is_unbound(_ = Variable) :-
    var(Variable).

most_nodes(Options, Others, Most) :-
    must_be(list, Options),
    forall(( member(Option, Options), \+ memberchk(Option, [file(_), nodes(_)|Others]) ),
           domain_error(tree_option, Option)),
    option(nodes(Most), Options, 200),
    must_be(positive_integer, Most).

output(Tree, Options) :-
    (   memberchk(file(File), Options)
    ->  use_module(library(games_pictures), []),
        number_tree(Tree, 1, _, Nodes, [], Edges, []),
        games_pictures:save(File, tree, Nodes, Edges, [])
    ;   format("~N"),
        print_tree(Tree, "", "")
    ).

print_tree(tree(Label, Note, _, Children), Lead, Margin) :-
    (   Note == ""
    ->  format("~w~w~n", [Lead, Label])
    ;   format("~w~w  (~w)~n", [Lead, Label, Note])
    ),
    forall(append(_, [Child|Later], Children),
           (   (   Later == []
               ->  Parts = ["└─ ", "   "]
               ;   Parts = ["├─ ", "│  "]
               ),
               maplist(string_concat(Margin), Parts, [ChildLead, ChildMargin]),
               print_tree(Child, ChildLead, ChildMargin)
           )).

% Lists the nodes in preorder, from number Id.
number_tree(tree(Label, Note, Tone, Children), Id, Next, [node(Label, Note, Tone, box)|Nodes0], Nodes) -->
    { First is Id+1 },
    number_children(Children, Id, First, Next, Nodes0, Nodes).

number_children([], _, Next, Next, Nodes, Nodes) --> [].
number_children([Child|Children], Parent, Id, Next, Nodes0, Nodes) -->
    { arg(3, Child, Stroke) },
    [edge(Parent, Id, Stroke)],
    number_tree(Child, Id, After, Nodes0, Nodes1),
    number_children(Children, Parent, After, Next, Nodes1, Nodes).
