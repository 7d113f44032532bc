"""What both web servers enforce on a connection. The limits on bodies are in site/sizes.py."""

from bots.protocol import MAX_FRAME_CHARS

# Above the protocol's own limit, so that a frame that is a little too large is told why.
MAX_MESSAGE_BYTES = MAX_FRAME_CHARS * 8
LISTEN_BACKLOG = 1024
PING_SECONDS = 20
PONG_SECONDS = 30

# Daphne has no option for these two, which are Twisted's own.
MAX_HEADER_BYTES = 16_384
IDLE_SECONDS = 60
# Nor has uvicorn for this: how long the other end has to answer a socket's close.
CLOSE_SECONDS = 10
