"""A pasted chat, whose replies may look like headings or speakers."""

import pytest

from tests.analysis.transcripts.readers.two_dialogues import BOTH, TALKS, prefixed, said_in


@pytest.mark.parametrize(
    "reply",
    [
        "So.\n---\nThat is all.",
        "So.\n***\nMethod: stir\n***\nMethod: bake",
        "A quiz.\nRound 1\nName a river.\nRound 2\nName a hill.",
        "Boil it.\nThen wait.\nYield: two\nIt keeps.",
        "A plan:\n9:00 Breakfast: eggs\n10:00 Walk: park",
        "Lunch 12:30\nMeeting 14:00\nGym 21:00",
        "Ready?\nRound 1\nA river?\n---\nScore: 0",
        "So.\n## Steps\nStep 1: boil\nStep 2: stir",
        "Here:\nRound 1\nQuestion: why?\nAnswer: because\nRound 2\nQuestion: how?\nAnswer: so",
    ],
)
@pytest.mark.parametrize(
    "names", [("You said", "ChatGPT said"), ("User", "Assistant"), ("Judge", "Program")]
)
@pytest.mark.parametrize("title", ["", "# Our talk\n"])
def test_a_pasted_reply_keeps_its_rules_headings_and_labels(title, names, reply):
    kept = f"p:{' '.join(reply.split())}"
    text = title + prefixed(["How?", reply, "Again", reply], names)
    assert said_in(text) == [["j:How?", kept, "j:Again", kept]]


@pytest.mark.parametrize(
    "heading", ["---\n", "Round {}\n", "## Game {}\nAfter lunch\n", "=====\nDate: 3 May\n"]
)
def test_a_break_with_a_new_conversation_under_it_still_divides(heading):
    text = "".join(f"{heading.format(n + 1)}{prefixed(talk)}\n" for n, talk in enumerate(TALKS))
    assert said_in(text) == BOTH


def test_an_assistant_that_draws_rules_may_end_a_reply_with_one():
    chat = "User: a\nAssistant: b\n---\nc\n---\n{}User: d\nAssistant: e\n"
    assert said_in(chat.format("")) == [["j:a", "p:b --- c ---", "j:d", "p:e"]]
    apart = [["j:a", "p:b --- c"], ["j:d", "p:e"]]
    assert said_in(chat.format("System: Be brief\n")) == said_in("---\n" + chat.format("")) == apart
    assert len(said_in("User: a\nAssistant: b\n---\nUser: d\nAssistant: e\n")) == 2


def test_a_speaker_is_the_same_with_a_full_stop_or_an_operators_mark():
    said = [["j:a", "p:b", "j:c"]]
    assert said_in("speaker,text\nAnn,a\nBo,b\nann.,c\n", "a.csv") == said
    assert said_in("[10:00] <@ann> a\n[10:01] <bo> b\n[10:02] <ann> c\n") == said
