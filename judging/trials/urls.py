from django.urls import path

from judging.trials import views

urlpatterns = [
    path("contests/<int:contest_id>/preflight/", views.preflight, name="preflight"),
    path("entries/<int:participant_id>/", views.entry_page, name="entry"),
    path("entries/<int:participant_id>/status/", views.entry_status, name="entry-status"),
    path("entries/<int:participant_id>/chat/", views.start_chat, name="entry-chat"),
]
