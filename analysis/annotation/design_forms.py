"""The forms that say what a study shows, asks and shares out."""

import re
from typing import Any

import msgspec
from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict

from analysis.annotation.forms import NamedForm, text_field
from analysis.annotation.panel import MAX_ANNOTATORS, add_annotators
from analysis.annotation.practice import LAYOUT, parse_practice
from analysis.annotation.presets import PRESET_FOR, preset, preset_titles
from analysis.annotation.scores import is_low_best
from analysis.annotation.studies import FROZEN_SETTINGS, create_study
from analysis.annotation.units import dialogues_in
from analysis.models import Study, Transcript
from analysis.models.questions import MAX_SCALE_POINT, MAX_TURNS, Question, Scale, Unit
from bots.errors import UserError
from contest.forms import printable

MINUTES_AN_HOUR = 60
MAX_CUTS = 10
SEVERAL_CUTS = " To compare lengths, give several, such as “2, 5, all”."


class CutsField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label="Cut each dialogue after this many turns",
            help_text="A turn is what the judge says and the reply. Leave it empty to show all.",
            max_length=100,
            required=False,
        )

    def clean(self, value: Any) -> list[int]:
        words = re.findall(r"[^\s,;]+", super().clean(value).lower().replace("all", "0"))
        if len(words) > MAX_CUTS or not all(re.fullmatch("[0-9]+", word) for word in words):
            raise forms.ValidationError("Give a whole number of turns, such as 5.")
        cuts = list(dict.fromkeys(map(int, words)))
        if max(cuts, default=0) > MAX_TURNS:
            raise forms.ValidationError(f"A cut can come after {MAX_TURNS:,} turns at most.")
        return cuts if any(cuts) else []


def _wording_field() -> forms.CharField:
    return forms.CharField(
        label="The question in your words",
        help_text="Annotators see it above their buttons.",
        max_length=200,
        required=False,
        validators=[printable],
    )


def _overlap_field() -> forms.IntegerField:
    return forms.IntegerField(
        label="How many annotators read each one",
        help_text="Leave it empty for all. With fewer, the work is divided equally.",
        min_value=1,
        max_value=MAX_ANNOTATORS,
        required=False,
    )


def _radio_field(label: str, choices: type[Unit | Question], initial: str) -> forms.ChoiceField:
    widget = forms.RadioSelect(attrs={"class": "stacked"})
    return forms.ChoiceField(
        label=label, choices=choices.choices, initial=initial, widget=widget, required=False
    )


class NewStudyForm(NamedForm):
    unit = _radio_field("Annotators are shown", Unit, Unit.LINE)
    question = _radio_field("They answer with", Question, Question.TAG)
    wording = _wording_field()
    codebook = forms.ChoiceField(
        required=False, help_text="The list of tags to choose from. You can edit it next."
    )
    annotators = forms.IntegerField(min_value=1, max_value=MAX_ANNOTATORS, initial=5)
    raters_a_unit = _overlap_field()
    with_humans = forms.BooleanField(
        label="Include the judges’ dialogues with hidden humans",
        help_text="The report then compares programs with humans.",
        required=False,
    )

    def __init__(self, owner: User, data: QueryDict | None, **options: Any) -> None:
        super().__init__(data, **options)
        self._owner = owner
        earlier = Study.objects.filter(owner=owner, origin=Study.Origin.TAGGED)
        self._earlier = {str(study.pk): study for study in earlier if study.has_codebook}
        copies = [(key, f"A copy from “{study}”") for key, study in self._earlier.items()]
        suited = ("", "Parlour’s usual one")
        self.fields["codebook"].choices = [suited, *preset_titles().items(), *copies]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        given["unit"] = given.get("unit") or Unit.LINE
        given["question"] = given.get("question") or Question.TAG
        given["raters_a_unit"] = given.get("raters_a_unit") or 0
        if given["raters_a_unit"] > given.get("annotators", MAX_ANNOTATORS):
            self.add_error("raters_a_unit", "That is more annotators than the study has.")
        if given["question"] == Question.SCALE and given.get("wording") == "":
            self.add_error("wording", "Say what the scale asks, such as “How natural is this?”")
        return given

    @transaction.atomic
    def create_draft(self, transcripts: QuerySet[Transcript]) -> Study:
        given = self.cleaned_data
        design = {name: given[name] for name in ("unit", "question", "wording", "raters_a_unit")}
        draft = Study(**design)
        needs_humans = draft.unit in (Unit.GAME, Unit.REASON) or draft.question == Question.VERDICT
        dialogues = dialogues_in(transcripts, given["with_humans"] or needs_humans)
        settings = design | self._materials(draft) | {"low_score_is_best": is_low_best(transcripts)}
        study = create_study(self._owner, given["name"], dialogues, **settings)
        add_annotators(study, [""] * given["annotators"])
        return study

    def _materials(self, draft: Study) -> dict[str, Any]:
        """Guidelines that were written for another unit or question would mislead."""
        if draft.question == Question.SCALE:
            return {"scale": {"low_means": "Least", "high_means": "Most"}}
        if not draft.has_codebook:
            return {}
        key = self.cleaned_data["codebook"] or PRESET_FOR[draft.unit]
        source = self._earlier.get(key) or Study(**preset(key))
        is_alike = (source.unit, source.question) == (draft.unit, draft.question)
        return {
            "codebook": source.codebook,
            "guidelines": source.guidelines if is_alike else "",
            "practice": source.practice if draft.unit == Unit.LINE else "",
        }


class StudySettingsForm(NamedForm):
    wording = _wording_field()
    low = forms.TypedChoiceField(label="The scale starts at", choices=[(0, 0), (1, 1)], coerce=int)
    low_means = forms.CharField(label="Its lowest point means", max_length=40, required=False)
    high = forms.IntegerField(label="It ends at", min_value=2, max_value=MAX_SCALE_POINT)
    high_means = forms.CharField(label="Its highest point means", max_length=40, required=False)
    level = forms.ChoiceField(
        label="Its steps are",
        choices=[("ordinal", "Only in order (ordinal)"), ("interval", "Equal (interval)")],
    )
    cuts = CutsField()
    raters_a_unit = _overlap_field()
    idle_hours = forms.FloatField(
        label="Hours away before someone’s unfinished share goes to others",
        min_value=0.05,
        max_value=24 * 365,
        required=False,
    )
    guidelines = text_field(10, 20_000, help_text="Annotators read these first.")
    practice = text_field(
        13,
        20_000,
        label="Practice dialogue",
        help_text=f"Each line reads “{LAYOUT}”, or begins with “Partner:”. NONE is no tag.",
    )
    mask_names = forms.BooleanField(
        label="Mask the names of programs, judges and confederates in the text", required=False
    )
    other_names = text_field(
        2,
        5_000,
        label="Other names to mask",
        help_text="Such as the name that a program gives itself. Separate them with commas.",
    )
    low_score_is_best = forms.BooleanField(label="A lower contest score is better", required=False)

    def __init__(self, study: Study, data: QueryDict | None) -> None:
        initial = {name: getattr(study, name, None) for name in self.base_fields}
        initial |= msgspec.structs.asdict(msgspec.convert(study.scale, Scale)) | {
            "cuts": ", ".join(str(turns or "all") for turns in study.cuts),
            "raters_a_unit": study.raters_a_unit or None,
            "idle_hours": f"{study.idle_minutes / MINUTES_AN_HOUR:g}",
        }
        super().__init__(data, initial=initial)
        self._features = study.features
        # A form that was opened before tagging started keeps its fields, and is refused on saving.
        is_frozen = not study.is_draft and "guidelines" not in self.data
        unwanted = {
            (*FROZEN_SETTINGS, *Scale.__struct_fields__): is_frozen,
            Scale.__struct_fields__: study.question != Question.SCALE,
            ("cuts",): study.unit == Unit.REASON,
            ("practice",): study.unit != Unit.LINE or not study.has_codebook,
            ("low_score_is_best",): not study.is_dnc,
            ("idle_hours",): not study.is_draft and not study.is_shared,
            ("other_names",): is_frozen and (study.is_imported or not study.mask_names),
        }
        for name in (name for names, goes in unwanted.items() if goes for name in names):
            self.fields.pop(name, None)
        if study.question == Question.VERDICT and "cuts" in self.fields:
            self.fields["cuts"].help_text += SEVERAL_CUTS

    def clean_raters_a_unit(self) -> int:
        return self.cleaned_data["raters_a_unit"] or 0

    def clean_practice(self) -> str:
        practice: str = self.cleaned_data["practice"]
        try:
            parse_practice(practice, self._features)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return practice

    def settings(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if hours := given.pop("idle_hours", None):
            given["idle_minutes"] = round(hours * MINUTES_AN_HOUR)
        if "level" in given:
            given["scale"] = {name: given.pop(name) for name in Scale.__struct_fields__}
        return given
