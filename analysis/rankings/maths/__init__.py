"""Rules and statistics as pure functions. See docs/methods.md.

SciPy takes longer to import than a results page takes to open, so the few distributions needed are
worked out here, and the tests hold them to SciPy's.
"""
