"""Running the server with its worker and bot host, as one command."""
