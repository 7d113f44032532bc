"""PMI-IR (Turney 2001): answers questions about meaning by counting documents in a corpus."""
