"""A contest's tabs are the pages that its stage needs. The rest are under More, each explained."""

from typing import Any, NamedTuple

from django import template
from django.urls import reverse

from contest.models import Contest, Stage

register = template.Library()

PAGES = {
    "people": ("People", "Judges, confederates and programs, and their links"),
    "selection": ("Selection round", "Choose the finalists when too many programs enter"),
    "preflight": ("Check the programs", "Ask each one a question, to see that it answers"),
    "control-room": ("Control room", "Start each round, and see who is connected"),
    "schedule": ("Schedule", "Who meets whom in each round"),
    "projector": ("Projector", "Show the conversations to an audience"),
    "results": ("Results", "The ranking and downloads, once the contest is locked"),
    "audit-log": ("Audit log", "Who changed what, and when"),
    "typist": ("How programs type", "The typing speed that built-in programs imitate"),
    "organisers": ("Organisers", "Invite a colleague to help"),
    "contest-settings": ("Settings", "The name and the rules, or delete the contest"),
}
AFTERWARDS = ["results", "control-room", "projector", "audit-log"]
TABS = {
    Stage.SETUP: ["people", "contest-settings"],
    Stage.PLAYING: ["control-room", "people", "schedule", "projector", "audit-log"],
    Stage.LOCKED: AFTERWARDS,
    Stage.REVEALED: AFTERWARDS,
}


class ContestPage(NamedTuple):
    label: str
    purpose: str
    path: str


@register.inclusion_tag("judging/schedule/tab_row.html", takes_context=True)
def contest_tabs(context: template.Context, contest: Contest) -> dict[str, Any]:
    """The page that the reader is on always has a tab."""
    pages = {
        name: ContestPage(*words, reverse(name, args=[contest.pk])) for name, words in PAGES.items()
    }
    here = context.get("part_path") or context["request"].path
    within = [name for name, page in pages.items() if here.startswith(page.path)]
    current = max(within, key=lambda name: len(pages[name].path), default="")
    names = list(TABS[Stage(contest.stage)])
    has_selection = hasattr(contest, "selection")
    if contest.stage == Stage.SETUP and has_selection:
        names.insert(1, "selection")
    elif contest.stage != Stage.SETUP and not has_selection and current != "selection":
        del pages["selection"]
    if current and current not in names:
        names.append(current)
    return {
        "tabs": [pages[name] for name in names],
        "more": [page for name, page in pages.items() if name not in names],
        "current": pages.get(current),
    }
