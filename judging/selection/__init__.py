"""The selection round: every entrant answers the same questions, and the best go through."""
