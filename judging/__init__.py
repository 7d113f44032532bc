"""During play: rounds and their clock, the live relay and its log, verdicts and ballots."""
