"""Addresses that work from somebody else's device."""

from functools import lru_cache

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def shareable_url(request: HttpRequest, path: str) -> str:
    """The organiser may be at localhost, which would lead a guest's phone to itself."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def reaches_other_devices(request: HttpRequest) -> bool:
    host, _ = split_domain_port(request.get_host())
    return bool(settings.PUBLIC_URL) or host not in settings.LOOPBACK_HOSTS


@lru_cache(maxsize=512)
def qr_code(url: str) -> str:
    return str(segno.make(url, error="m").svg_data_uri(scale=5, light="#fff"))
