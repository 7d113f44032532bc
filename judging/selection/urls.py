from django.urls import path

from judging.selection import scorer_views, views

_SELECTION = "contests/<int:contest_id>/selection/"

urlpatterns = [
    path(_SELECTION, views.selection_page, name="selection"),
    path(f"{_SELECTION}act/", views.act, name="selection-act"),
    path(f"{_SELECTION}answers/", views.answers_page, name="selection-answers"),
    path(f"{_SELECTION}download/", views.download, name="selection-download"),
    path("score/<slug:token>/", scorer_views.score, name="score"),
    path("score/<slug:token>/<int:number>/", scorer_views.score, name="score"),
]
