"""Ratings and whole studies as files, in and out."""
