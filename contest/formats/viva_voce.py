from contest.formats.format import Format
from contest.schedule.seating import one_at_a_time

FORMAT = Format(
    key="viva-voce",
    label="Viva voce",
    description="Judges meet one player at a time, and say whether it was a human or a program.",
    seat=one_at_a_time,
    panes=1,
    question="each",
    rule="win-rate",
    task="Is this a human or a program? Find out.",
    judge_instructions="""\
In each round you will chat with one hidden partner, who may be a human or a program.
Ask what you like.
Afterwards, say which it was, how sure you are, and why.""",
)
