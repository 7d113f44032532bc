"""Live conversations. A key goes: socket, seat, pen, writer, relay, feed, outlet."""
