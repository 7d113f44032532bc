"""Everything in one file, and back again. See docs/backups.md."""
