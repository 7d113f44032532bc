from django.urls import include, path

urlpatterns = [
    path("", include("analysis.rankings.urls")),
    path("", include("analysis.annotation.urls")),
    path("contests/<int:contest_id>/", include("analysis.participation")),
    path("transcripts/", include("analysis.transcripts.urls")),
]
