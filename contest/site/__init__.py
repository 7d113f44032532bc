"""The wiring. It names the apps only as dotted strings."""
