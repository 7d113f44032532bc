from contest.formats.format import Format
from contest.schedule.seating import one_at_a_time

FORMAT = Format(
    key="loebner-1991",
    label="Loebner 1991",
    description="Judges meet every player in turn, rank them, and say how many were human.",
    seat=one_at_a_time,
    panes=1,
    question=None,
    ballot="ranking-and-cut",
    rule="median-1991",
    task="How human is this one? You will rank them all at the end.",
    judge_instructions="""\
You will chat with several hidden partners, one in each round.
Some are humans and some are programs.
Ask what you like.
At the end, rank them from the most human to the least, and say how many you think were human.""",
)
