"""Rating things: by the paper's counts when there are enough, and otherwise by the vectors."""
