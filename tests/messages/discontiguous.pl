move(a, b).
wins(b).
move(b, c).
