from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from contest.backup import views as backup
from contest.jobs.views import job_progress
from contest.manual.views import manual_image, manual_page
from contest.views import accounts, contests, organisers, people, roster

of_a_contest = [
    path("settings/", contests.contest_settings, name="contest-settings"),
    path("people/", people.people, name="people"),
    path("people/list/", roster.add_list, name="add-list"),
    path("people/sheets/", roster.sheets, name="sheets"),
    path("organisers/", organisers.organisers, name="organisers"),
    path("organisers/<int:user_id>/remove/", organisers.remove, name="remove-organiser"),
    path(
        "organisers/invitations/<int:invitation_id>/withdraw/",
        organisers.withdraw,
        name="withdraw-invitation",
    ),
]

urlpatterns = [
    path("", accounts.home, name="home"),
    path("healthz", accounts.health, name="health"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("login/", LoginView.as_view(template_name="contest/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("contests/", contests.contest_list, name="contests"),
    path("contests/new/", contests.new_contest, name="new-contest"),
    path("contests/<int:contest_id>/", include(of_a_contest)),
    path("people/<int:participant_id>/link/", people.link, name="link"),
    path("people/<int:participant_id>/remove/", people.remove, name="remove-participant"),
    path("jobs/<int:job_id>/", job_progress, name="job"),
    path("backups/", backup.backups, name="backups"),
    path("backups/<str:name>", backup.download_backup, name="download-backup"),
    path("manual/", manual_page, name="manual"),
    path("manual/<slug:page>/", manual_page, name="manual"),
    path("manual/images/<str:image>", manual_image, name="manual-image"),
    path("", include("contest.entries.urls")),
]
