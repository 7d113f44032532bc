"""A study's numbers as tables, figures and words. These modules load NumPy."""
