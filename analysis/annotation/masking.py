"""Hiding names in the text that annotators read, and in a study's downloads."""

import re
from collections import defaultdict
from collections.abc import Callable

from analysis.models import Dialogue, Study, StudyItem, Utterance
from contest.models import Contest, Participant
from contest.names import NameFinder, parts_of
from judging.known_names import names_in_contest

Hider = Callable[[int, str], str]


class RaterMask:
    """Hides known names from raters. Make one for a request or a job, as it reads every item."""

    def __init__(self, study: Study) -> None:
        self._is_on = study.mask_names
        programs = study.items.order_by().values_list("dialogue__transcript__program", flat=True)
        self._programs = set(programs.distinct()) if self._is_on else set()
        renamed = Participant.objects.exclude(former_names=[]).filter(
            contest__in=study.items.values("dialogue__transcript__contest")
        )
        self._former_names: defaultdict[str, set[str]] = defaultdict(set)
        for name, former in renamed.values_list("name", "former_names") if self._is_on else ():
            self._former_names[name].update(former)
        # A program called Chip is given away by "chip" too.
        parts = [part for name in self._programs for part in parts_of(name) if len(part) > 2]
        self._literal = [*parts, *re.split(r"[,\n]", study.other_names)]

    def for_item(self, item: StudyItem) -> Callable[[str], str]:
        if not self._is_on:
            return lambda text: text
        panes = Dialogue.objects.filter(transcript__dialogues=item.dialogue_id).order_by()
        known = panes.values_list("transcript__judge", "partner_name", "utterances__name")
        names = {name for row in known.distinct() for name in row if name}
        names = names.union(*(self._former_names[name] for name in names))
        return NameFinder(names | self._programs, literal=self._literal).hide


def people_hider(study: Study, with_names: bool) -> Hider:
    """Takes an item's id and a line or note of it. Programs keep their names."""
    if with_names:
        return lambda item, text: text
    items = study.items.values_list("pk", "dialogue__transcript", "dialogue__transcript__contest")
    origins = {item: (transcript, contest) for item, transcript, contest in items}
    panes = Dialogue.objects.filter(transcript__in=study.items.values("dialogue__transcript"))
    speakers = Utterance.objects.filter(dialogue__in=panes).exclude(name="").order_by().distinct()
    people = defaultdict(list)
    for transcript, name in (
        *panes.values_list("transcript", "transcript__judge"),
        *panes.exclude(partner="program").values_list("transcript", "partner_name"),
        *speakers.values_list("dialogue__transcript", "name"),
    ):
        people[transcript].append(name)
    own = {transcript: NameFinder(names) for transcript, names in people.items()}
    contests = Contest.objects.filter(pk__in=panes.values("transcript__contest"))
    others = {contest.pk: names_in_contest(contest) for contest in contests}

    def hidden(item: int, text: str) -> str:
        transcript, contest = origins[item]
        return own[transcript].hide(others[contest].hide(text) if contest else text)

    return hidden
