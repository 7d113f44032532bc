"""A lecture hall of simulated people who all join one open study at once."""
