"""The organiser's page for a MegaHAL entry."""
