from django import template

from contest.organisers import is_administrator

register = template.Library()
register.filter(is_administrator)
