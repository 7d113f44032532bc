from django.urls import path

from contest.entries.llm import views

_ENTRY = "entries/<int:participant_id>/llm/"

urlpatterns = [
    path(_ENTRY, views.page, name="entry-llm"),
    path(f"{_ENTRY}usage/", views.usage, name="llm-usage"),
    path(f"{_ENTRY}record/", views.record, name="llm-record"),
]
