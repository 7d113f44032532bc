"""Running the application on the chosen web server."""

from collections.abc import Callable
from importlib import import_module

from contest.serving.address import Address
from contest.serving.children import supervising

WEB_SERVERS = ("daphne", "uvicorn")


def run_server(
    name: str, address: Address, on_listening: Callable[[], None], children: list[list[str]]
) -> None:
    """Returns after Ctrl-C or SIGTERM. `children` are the commands to keep running beside it."""
    # Imported here because it loads the whole application.
    from contest.site.asgi import application

    run = import_module(f"contest.serving.{name}_server").prepare(
        application, address, on_listening
    )
    # Last, so that they do not slow the server's own loading.
    with supervising(children):
        run()
