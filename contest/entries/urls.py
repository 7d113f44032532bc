from django.urls import URLPattern, URLResolver, include, path

from contest.entries.megahal import views as megahal
from contest.entries.pmi.views import workbench

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("contest.entries.llm.urls")),
    path("entries/<int:participant_id>/megahal/", megahal.page, name="entry-megahal"),
    path("entries/<int:participant_id>/megahal/change/", megahal.change, name="megahal-change"),
    path("pmi/", workbench, name="pmi-workbench"),
]
