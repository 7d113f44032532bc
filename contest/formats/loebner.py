from contest.formats.format import Format
from contest.schedule.seating import one_of_each

FORMAT = Format(
    key="loebner",
    label="Loebner",
    description="Judges pick the human from a human and a program, then rank all they met.",
    seat=one_of_each,
    panes=2,
    question="which",
    ballot="ranking",
    rule="mean-rank",
    task="One is a human and one is a program. Find out which.",
    judge_instructions="""\
You will chat with two hidden partners, side by side. One is a human and one is a program.
Ask what you like, of either or both.
After each round, say which was the human. At the end, rank all your conversations.""",
)
