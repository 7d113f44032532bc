from django.urls import include, path

urlpatterns = [
    path("", include("analysis.rankings.urls")),
    path("", include("analysis.annotation.urls")),
    path("transcripts/", include("analysis.transcripts.urls")),
]
