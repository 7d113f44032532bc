from analysis.annotation.demo import demo_study
from judging.demo.guests import demo_guest
from judging.management.commands import demo


class Command(demo.Command):
    def set_up(self) -> None:
        super().set_up()
        demo_study(demo_guest())
