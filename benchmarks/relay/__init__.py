"""How many conversations one server process holds. See docs/relay.md."""
