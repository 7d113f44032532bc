from contest.formats.format import Format
from contest.schedule.seating import one_of_each

FORMAT = Format(
    key="three-party",
    label="Three-party",
    description="Judges face a human and a program side by side, and pick the human.",
    seat=one_of_each,
    panes=2,
    question="which",
    rule="win-rate",
    whole_messages=True,
    task="One is a human and one is a program. Find out which.",
    judge_instructions="""\
You will chat with two hidden partners, side by side. One is a human and one is a program.
Ask what you like, of either or both.
Afterwards, say which was the human, how sure you are, and why.""",
)
