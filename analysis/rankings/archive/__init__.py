"""A whole contest in one ZIP file, for pandas and R. See docs/exports.md."""
