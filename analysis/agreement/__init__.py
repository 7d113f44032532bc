"""Agreement between raters, and the degree of non-cooperation: pure functions on arrays."""
