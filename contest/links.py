"""Addresses that work from somebody else's device."""

from functools import lru_cache
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def shareable_url(request: HttpRequest, path: str) -> str:
    """The organiser may be at localhost, which would lead a guest's phone to itself."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def reaches_other_devices(request: HttpRequest) -> bool:
    host, _ = split_domain_port(urlsplit(shareable_url(request, "/")).netloc)
    return host not in [*settings.LOOPBACK_HOSTS, "0.0.0.0"]


@lru_cache(maxsize=512)
def qr_code(url: str) -> str:
    return str(segno.make(url, error="m").svg_data_uri(scale=5, light="#fff"))
