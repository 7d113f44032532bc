"""A whole contest played by simulated people, to see that nothing is lost on the way."""
