"""Conversations shown live to people who are not in them: on a projector, or to an organiser."""
