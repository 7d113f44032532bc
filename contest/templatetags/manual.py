from django import template
from django.utils.html import format_html

from contest.manual.pages import address_of

register = template.Library()


@register.simple_tag
def manual_link(target: str, text: str) -> str:
    """`target` is "page" or "page#section". It opens in a new tab, so nothing typed is lost."""
    page, _, anchor = target.partition("#")
    return format_html('<a href="{}" target="_blank">{}</a>', address_of(page, anchor), text)
