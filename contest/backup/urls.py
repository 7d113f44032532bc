from django.urls import path

from contest.backup import views

urlpatterns = [
    path("backups/", views.backups, name="backups"),
    path("backups/<str:name>", views.download_backup, name="download-backup"),
]
