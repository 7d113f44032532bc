"""How every page shows a link that is meant for somebody else's device."""

from zlib import crc32

from django import template

from contest.links import qr_code, reaches_other_devices, shareable_url

register = template.Library()
register.filter(reaches_other_devices)


@register.simple_tag(takes_context=True)
def shareable(context: template.Context, path: str) -> str:
    return shareable_url(context["request"], path)


@register.inclusion_tag("contest/link_box.html", takes_context=True)
def link_box(context: template.Context, path: str, *label: object) -> dict[str, object]:
    """The address and its Copy button, for a flex row. The label's parts are joined by spaces."""
    url = shareable(context, path)
    return {"url": url, "id": crc32(url.encode()), "label": " ".join(map(str, label))}


@register.simple_tag(takes_context=True)
def qr_source(context: template.Context, path: str) -> str:
    return qr_code(shareable(context, path))
