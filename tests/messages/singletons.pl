first([Head|Tail], Head).
next(Position, Next) :- Next is Postion+1.
