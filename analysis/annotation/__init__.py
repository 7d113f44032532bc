"""Annotation studies: set-up, tagging, consensus and the report."""
