from django.urls import include, path

urlpatterns = [
    path("", include("contest.urls")),
    path("", include("judging.urls")),
    path("", include("analysis.urls")),
]
