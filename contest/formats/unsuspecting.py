from dataclasses import replace

from contest.formats import viva_voce

FORMAT = replace(
    viva_voce.FORMAT,
    key="unsuspecting",
    label="Unsuspecting viva voce",
    description="A viva voce in which judges learn the question only after their last chat.",
    task="Chat about anything you like.",
    judge_instructions="""\
In each round you will chat with one partner, about anything you like.
At the end there will be a few questions.""",
    confederate_instructions="""\
Chat naturally. Your partner does not know that this is a Turing test, so do not mention it.
Do not say who you are.""",
    debrief=(
        "This was a Turing test: each of your partners was either a person or a computer program."
        " You were not told beforehand, because people who expect a program talk differently."
        " If you have questions, or would like your conversations left out, tell the organiser."
    ),
)
