from django.urls import path

from contest.entries.megahal import views

_ENTRY = "entries/<int:participant_id>/megahal/"

urlpatterns = [
    path(_ENTRY, views.page, name="entry-megahal"),
    path(f"{_ENTRY}change/", views.change, name="megahal-change"),
]
