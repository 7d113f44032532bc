from django.urls import path

from judging.demo.views import demo
from judging.views import control, seat

urlpatterns = [
    path("seat/<slug:token>/", seat.seat, name="seat"),
    path("contests/<int:contest_id>/control/", control.control_room, name="control-room"),
    path("contests/<int:contest_id>/schedule/", control.schedule, name="schedule"),
    path("contests/<int:contest_id>/act/", control.act, name="act"),
    path("contests/<int:contest_id>/rounds/<int:number>/act/", control.act, name="act"),
    path("demo/", demo, name="demo"),
]
