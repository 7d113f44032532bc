"""From ballots and verdicts to a result."""
