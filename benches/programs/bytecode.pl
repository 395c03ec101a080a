% A stack machine whose program and registers are arguments of terms.

top :- answer(_).

answer(Steps) :-
    findall(Count, (between(1, 1500, Start), collatz(Code), run(1, Code, [], state(Start, 0), state(_, Count))), Counts),
    max_list(Counts, Steps).

collatz(code(load(1), push(1), sub, if_zero(25), load(2), push(1), add, store(2),
             load(1), push(2), modulo, if_zero(20), load(1), push(3), mul, push(1), add, store(1), jump(1),
             load(1), push(2), divide, store(1), jump(1), stop)).

run(At, Code, Stack, State0, State) :-
    arg(At, Code, Instruction),
    (   Instruction == stop
    ->  State = State0
    ;   After is At+1,
        step(Instruction, After, Next, Stack, Stack1, State0, State1),
        run(Next, Code, Stack1, State1, State)
    ).

step(push(N), At, At, Stack, [N|Stack], State, State).
step(load(R), At, At, Stack, [N|Stack], State, State) :- arg(R, State, N).
step(store(R), At, At, [N|Stack], Stack, State0, State) :- stored(R, N, State0, State).
step(add, At, At, [B, A|Stack], [C|Stack], State, State) :- C is A+B.
step(sub, At, At, [B, A|Stack], [C|Stack], State, State) :- C is A-B.
step(mul, At, At, [B, A|Stack], [C|Stack], State, State) :- C is A*B.
step(divide, At, At, [B, A|Stack], [C|Stack], State, State) :- C is A//B.
step(modulo, At, At, [B, A|Stack], [C|Stack], State, State) :- C is A mod B.
step(jump(To), _, To, Stack, Stack, State, State).
step(if_zero(To), At, Next, [N|Stack], Stack, State, State) :- ( N =:= 0 -> Next = To ; Next = At ).

stored(1, N, state(_, B), state(N, B)).
stored(2, N, state(A, _), state(A, N)).
