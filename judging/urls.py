from django.urls import include, path

from contest.entries.wheel import wheel_name
from judging.audience import views as audience
from judging.control.views import pairings, room
from judging.control.views.typist import typist
from judging.demo.views import demo
from judging.schedule.views import paper_ballot
from judging.seats.entrant.views import download_wheel
from judging.seats.views import seat

urlpatterns = [
    path("seat/<slug:token>/", seat, name="seat"),
    path(f"seat/<slug:token>/{wheel_name()}", download_wheel, name="wheel"),
    path("contests/<int:contest_id>/control/", room.control_room, name="control-room"),
    path("contests/<int:contest_id>/schedule/", room.schedule, name="schedule"),
    path("contests/<int:contest_id>/act/", room.act, name="act"),
    path("contests/<int:contest_id>/rounds/<int:number>/act/", room.act, name="act"),
    path("contests/<int:contest_id>/typist/", typist, name="typist"),
    path("contests/<int:contest_id>/audit/", room.audit_log, name="audit-log"),
    path("contests/<int:contest_id>/control/projector/", audience.projector, name="projector"),
    path("watch/<slug:token>/", audience.watch, name="watch"),
    path("pairings/<int:pairing_id>/", pairings.pairing, name="pairing"),
    path("people/<int:participant_id>/", room.player, name="player"),
    path("people/<int:participant_id>/ballot/", paper_ballot, name="paper-ballot"),
    path("", include("judging.lobby.urls")),
    path("", include("judging.design.urls")),
    path("", include("judging.trials.urls")),
    path("", include("judging.selection.urls")),
    path("demo/", demo, name="demo"),
]
