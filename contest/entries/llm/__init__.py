"""The organiser's page for a language model."""
