from django.urls import include, path

from analysis.rankings import views as rankings

urlpatterns = [
    path("contests/<int:contest_id>/results/", rankings.results, name="results"),
    path("contests/<int:contest_id>/ranking.csv", rankings.ranking_file, name="ranking-file"),
    path("contests/<int:contest_id>/log.jsonl", rankings.log_file, name="log-file"),
    path("transcripts/", include("analysis.transcripts.urls")),
]
