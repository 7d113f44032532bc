from django.urls import URLResolver, include, path

urlpatterns: list[URLResolver] = [
    path("", include("contest.entries.llm.urls")),
    path("", include("contest.entries.megahal.urls")),
    path("", include("contest.entries.pmi.urls")),
]
