from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from contest.jobs.views import job_progress
from contest.views import accounts, contests, people, roster

urlpatterns = [
    path("", accounts.home, name="home"),
    path("healthz", accounts.health, name="health"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("login/", LoginView.as_view(template_name="contest/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("contests/", contests.contest_list, name="contests"),
    path("contests/new/", contests.new_contest, name="new-contest"),
    path("contests/<int:contest_id>/settings/", contests.contest_settings, name="contest-settings"),
    path("contests/<int:contest_id>/people/", people.people, name="people"),
    path("contests/<int:contest_id>/people/list/", roster.add_list, name="add-list"),
    path("contests/<int:contest_id>/people/sheets/", roster.sheets, name="sheets"),
    path("people/<int:participant_id>/link/", people.link, name="link"),
    path("people/<int:participant_id>/remove/", people.remove, name="remove-participant"),
    path("jobs/<int:job_id>/", job_progress, name="job"),
    path("", include("contest.entries.urls")),
    path("", include("contest.backup.urls")),
    path("contests/<int:contest_id>/organisers/", include("contest.views.organisers")),
]
