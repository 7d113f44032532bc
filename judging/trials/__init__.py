"""Conversations with an entry that count nowhere: the chat box, pre-flight and selection."""
