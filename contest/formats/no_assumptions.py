from contest.formats.format import Format
from contest.schedule.seating import any_two

FORMAT = Format(
    key="no-assumptions",
    label="No assumptions",
    description="Judges face any two players, even two humans or two programs, and judge each.",
    seat=any_two,
    panes=2,
    question="each",
    rule="win-rate",
    task="Each may be a human or a program. Find out.",
    judge_instructions="""\
You will chat with two hidden partners, side by side.
They may be two humans, two programs, or one of each.
Ask what you like, of either or both.
After each round, say what each of them was.""",
)
