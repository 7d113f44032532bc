"""A sample contest that one person can play at once."""
