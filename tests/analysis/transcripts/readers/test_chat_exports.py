"""Subtitles, the exports of chat apps, and programs' logs."""

import pytest

from bots.errors import UserError
from tests.analysis.transcripts.readers.two_dialogues import BOTH, TALKS, said_in
from tests.analysis.transcripts.samples import conversations, read


@pytest.mark.parametrize(
    ("head", "cue"),
    [
        ("WEBVTT\n\nNOTE by: me\n\n", "{n}\n00:00:0{n}.500 --> 00:00:09.000\n{name}: {text}\n\n"),
        (
            "WEBVTT - a call\n\n",
            "a/{n}-0\n00:0{n}.500 --> 00:09.000 align:start\n<v {name}>{text}</v>\n\n",
        ),
        ("WEBVTT\r\n\r\n", "0:0:{n}.500 --> 0:0:9.0\r\n<v.loud {name}><i>{wrapped}</i>\r\n\r\n"),
        ("", "{n}\n00:00:0{n},500 --> 00:00:09,000\n{name}: {wrapped}\n\n"),
    ],
    ids=["Zoom", "Teams", "styled", "SubRip"],
)
def test_subtitles(head, cue):
    names = ["Ann Lee (she/her)", "Bo, Li"]
    text = head + "".join(
        cue.format(n=n + 1, name=names[n % 2], text=x, wrapped=x.replace(" ", "\n"))
        for n, x in enumerate(TALKS[0])
    )
    assert said_in(text) == BOTH[:1]
    (record,) = read(text).records
    assert (record.judge, [x.start for x in record.panes[0].lines]) == (
        names[0],
        [0, 1000, 2000, 3000],
    )


def test_subtitles_that_name_nobody_are_refused():
    with pytest.raises(UserError, match="no cue says who is speaking"):
        read("WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n\n00:02.000 --> 00:03.000\nso: yes\n")


@pytest.mark.parametrize(
    "form",
    [
        "3/14/26, {h}:{m}\u202f{AM} - {}",
        "14/3/26, {h}:{m}\u00a0{a}.\u00a0m. - {}",
        "[14/03/26, {h}:{m}:00 {a}.m.] {}",
        "14.03.26, {h}:{m} {de} - {}",
        "2026/3/14 {zh}{h}:{m} - {}",
        "2026. 3. 14. {ko} {h}:{m} - {}",
        "14.3.2026 klo {H}.{m} - {}",
        "14/03/2026 à {H}:{m} - {}",
        "[14/03/26 {H}.{m}.00] {}",
        "[{H}:{m}, 14/03/2026] {}",
        "[{h}:{m} {a}. m., 14/3/2026] {}",
        "[2026-03-14 {H}:{m}:00] {}",
        "[{h}:{m}] {}",
    ],
)
def test_a_chat_export_with_local_times_and_notices(form):
    def stamped(hour, minute, text):
        late = hour > 11
        half = {
            "AM": ["AM", "PM"],
            "a": "ap",
            "de": ["vorm.", "nachm."],
            "zh": ["上午", "下午"],
            "ko": ["오전", "오후"],
        }
        words = {key: pair[late] for key, pair in half.items()}
        return form.format(text, H=hour, h=(hour - 1) % 12 + 1, m=f"{minute:02}", **words) + "\n"

    text = "".join(
        stamped(*line)
        for line in [
            (11, 50, "Messages are end-to-end encrypted. Tap to learn more."),
            (11, 58, "Ann: Got a bike?"),
            (11, 59, "Bo joined using this group's invite link"),
            (12, 58, "my mum: Yes,\nColour: red\n---\nColour: blue"),
            (12, 59, "Ann changed the subject to: Bikes"),
            (13, 2, "Ann: Since when?"),
            (13, 3, "my mum: May"),
        ]
    )
    reading = read(text)
    reply = "p:Yes, Colour: red --- Colour: blue"
    assert said_in(text) == [["j:Got a bike?", reply, "j:Since when?", "p:May"]]
    assert [x.start // 60_000 for x in reading.records[0].panes[0].lines] == [0, 60, 64, 65]
    assert "A notice was left out at line 1" in reading.notes[0]


@pytest.mark.parametrize(
    ("head", "form"),
    [
        (
            "[1/2/26, 9:00:00] Pals: \u200eMessages are encrypted.\n",
            "[1/2/26, 9:0{n}:00] {name}: {text}\n",
        ),
        ("--- Log opened Sat\n", "10:0{n} <{name}> {text}\n10:0{n} -!- Cy has joined #x\n"),
        ("", "{name}  10:0{n} AM\n{text}\n"),
        ("", "{name} — Today at 10:0{n}\n{text}\n"),
        ("", "{name}, [14.03.2026 10:0{n}]\n{text}\n\n"),
        ("Channel: general\n\n", "[3/14/2026 10:0{n} AM] {name}\n{text}\n\n"),
        ("", '1/2/26, 9:0{n} - {name} "x", work: {text}\n'),
        ("", "## {role}\n{text}\n"),
        ("# A chat\n", "**{name}:** {text}\n\n---\n\n"),
    ],
    ids=[
        "iPhone",
        "IRC",
        "Slack",
        "Discord",
        "Telegram",
        "Discord export",
        "odd name",
        "headings",
        "rules",
    ],
)
def test_other_apps_exports(head, form):
    lines = (
        form.format(n=n, name=["Ann", "Bo"][n % 2], role=["User", "Assistant"][n % 2], text=x)
        for n, x in enumerate(TALKS[0])
    )
    assert said_in(head + "".join(lines)) == BOTH[:1]


def test_a_time_that_is_not_understood_is_no_part_of_a_name():
    with pytest.raises(UserError, match="“da tarde” after the time"):
        read("1/2/26, 1:02 da tarde - Ana: Olá\n1/2/26, 1:03 da tarde - Rui: Oi\n")


@pytest.mark.parametrize(
    "form",
    [
        "2026-03-01 10:00:0{n},123 {level} {rest}",
        "2026-03-01 10:00:0{n},123 - chat.bot - {level} - {rest}",
        "[2026-03-01 10:00:0{n}] [{level}] {rest}",
        "10:00:0{n} | {level}    | app:main:12 - {rest}",
        "{level}:root:{rest}",
    ],
)
@pytest.mark.parametrize("names", [("User", "Bot"), ("Ann", "Bo")])
def test_a_logs_levels_and_own_lines_are_no_part_of_the_chat(form, names):
    logged = [("INFO", f"{names[n % 2]}: {text}") for n, text in enumerate(TALKS[0])]
    logged[2:2] = [("ERROR", "Connection failed: timeout\n  File x.py"), ("DEBUG", "tokens: 4")]
    lines = (form.format(n=n, level=level, rest=rest) for n, (level, rest) in enumerate(logged))
    reading = read("\n".join(lines))
    assert [said for _, said in conversations(reading)] == BOTH[:1]
    assert [speaker.name for speaker in reading.cast] == list(names)


def test_a_level_within_a_reply_stays():
    assert said_in("User: Why?\nBot: See\nINFO:root:x\nERROR: y") == [
        ["j:Why?", "p:See INFO:root:x ERROR: y"]
    ]
