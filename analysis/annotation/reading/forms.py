from collections import defaultdict
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict

from analysis.annotation.design_forms import SEVERAL_CUTS, CutsField
from analysis.annotation.reading.links import open_link
from analysis.annotation.reading.verdicts import known_panes, live_readings, with_known_kind
from analysis.annotation.studies import create_study, start_tagging
from analysis.annotation.units import dialogues_in
from analysis.models import ReadingTest, Transcript
from analysis.models.questions import Question, Unit
from contest.forms import printable
from contest.wording import counted, percent
from judging.lobby.recruitment import Identity, JoinForm
from judging.models import Pairing
from judging.models.recruitment import Recruitment

# A class reads in one sitting, so an unread share is soon better given to someone else.
IDLE_MINUTES = 30
MAX_GAMES_EACH = 200


class ReaderJoinForm(JoinForm):
    def __init__(self, design: Recruitment, identity: Identity, data: QueryDict | None) -> None:
        super().__init__(design, identity, data)
        self.fields["played_as"] = forms.CharField(
            label="If you played in any of these games, who were you? (optional)",
            help_text="Give your name in them, or paste your private link. You will then not be"
            " shown your own games. What you write here is not kept.",
            required=False,
            max_length=500,
            validators=[printable],
        )


class NewReadingTestForm(forms.Form):
    name = forms.CharField(
        max_length=120, validators=[printable], help_text="Readers will not see it."
    )
    programs = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)
    unit = forms.ChoiceField(
        label="What a reader sees",
        widget=forms.RadioSelect,
        choices=[
            (Unit.GAME, "Both dialogues of a game, to pick the human"),
            (Unit.DIALOGUE, "One dialogue, to say “human” or “program”"),
        ],
    )
    items_each = forms.IntegerField(
        label="Verdicts from each reader", min_value=1, max_value=MAX_GAMES_EACH, initial=10
    )
    cuts = CutsField()

    def __init__(self, transcripts: QuerySet[Transcript], data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["cuts"].help_text += SEVERAL_CUTS
        self._dialogues = with_known_kind(dialogues_in(transcripts, with_humans=True))
        panes = known_panes(self._dialogues).values()
        self._games_of = defaultdict[str, set[int]](set)
        for pane in panes:
            self._games_of[pane.program].add(pane.game)
        with_humans = self._games_of.pop("", set())
        passes = defaultdict(list)
        for one in live_readings(panes, Pairing.objects.filter(transcript__in=transcripts)):
            passes[one.pane.program].append(one.taken_for_human)
        rates = {name: sum(own) / len(own) for name, own in passes.items()}
        ranked = sorted(self._games_of, key=lambda name: (-rates.get(name, -1), name))
        # By the name's bytes, since a browser may change its white space.
        self._programs = {name.encode().hex(): name for name in ranked}
        choices = [
            (key, self._label(name, rates.get(name))) for key, name in self._programs.items()
        ]
        self.fields["programs"].choices = choices  # type: ignore[attr-defined]
        self.has_humans, self.has_programs = bool(with_humans), bool(ranked)
        has_pairs = any(games & with_humans for games in self._games_of.values())
        if not has_pairs:
            self.fields["unit"].widget = forms.HiddenInput()
        self.initial = {
            "name": "Reading test",
            "programs": list(self._programs),
            "unit": Unit.GAME if has_pairs else Unit.DIALOGUE,
        }

    def _label(self, program: str, rate: float | None) -> str:
        live = "" if rate is None else f", taken for a human by {percent(rate)} of live judges"
        return f"{program}: {counted(len(self._games_of[program]), 'game')}{live}"

    def clean_programs(self) -> list[str]:
        if not self.cleaned_data["programs"]:
            raise forms.ValidationError("Tick at least one program.")
        return [self._programs[key] for key in self.cleaned_data["programs"]]

    @transaction.atomic
    def open_test(self, owner: User) -> ReadingTest:
        settings: dict[str, Any] = dict(self.cleaned_data)
        chosen = settings.pop("programs")
        unwanted = [own for name, own in self._games_of.items() if name not in chosen]
        dialogues = self._dialogues.exclude(transcript__in=set[int]().union(*unwanted))
        study = create_study(
            owner,
            dialogues=dialogues,
            question=Question.VERDICT,
            idle_minutes=IDLE_MINUTES,
            **settings,
        )
        start_tagging(study, needs_panel=False)
        return open_link(study)
