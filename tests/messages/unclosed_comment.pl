wins(1).
/* The other positions
wins(2).
