"""Whatever takes a seat: the protocol, its client, the typist and the engines. No Django."""
