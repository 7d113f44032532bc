"""Where the server listens, and how it is reached from here and from other devices."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr

from bots.errors import UserError


@dataclass(frozen=True)
class Address:
    host: IPv4Address
    port: int

    @property
    def local_url(self) -> str:
        return f"http://{'127.0.0.1' if self.host.is_unspecified else self.host}:{self.port}"

    @property
    def network_url(self) -> str:
        """Empty if no other device can reach us."""
        host = _lan_address() if self.host.is_unspecified else self.host
        return f"http://{host}:{self.port}" if host and not host.is_loopback else ""


def claim_address(host: str, port: int) -> Address:
    """Tries it first, since Daphne only logs a failure to listen. Port 0 is any free one."""
    try:
        with socket.create_server((host, port)) as trial:
            bound_host, bound_port = trial.getsockname()
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UserError(
            f"cannot listen on {host}:{port}: {cause}. Choose another with --host or --port."
        ) from None
    return Address(IPv4Address(bound_host), bound_port)


def _lan_address() -> IPv4Address | None:
    addresses = [
        IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4
    ]
    usable = [
        address for address in addresses if not (address.is_loopback or address.is_link_local)
    ]
    # Wi-Fi is usually 192.168 or 10, while 172 is usually a container bridge.
    return min(usable, key=lambda a: (a.packed[0] != 192, a.packed[0] == 172), default=None)
