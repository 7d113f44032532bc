from django.urls import path

from contest.entries.pmi import views

urlpatterns = [path("pmi/", views.workbench, name="pmi-workbench")]
