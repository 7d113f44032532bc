"""Who meets whom in which round: a pure function of the numbers and a seed."""
