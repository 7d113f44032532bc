"""Who rates what. Raters are dealt sheets as they ask, so they may come late or leave early.

The items with the fewest raters go first. A named rater stops at an equal share of the work.
"""

from collections.abc import Sequence
from random import Random

from django.db import transaction
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from analysis.annotation.reading.own_games import bar_games_by_name
from analysis.annotation.studies import count_of, locking
from analysis.models import Annotator, Sheet, Study, StudyItem
from analysis.models.questions import Question, Unit
from contest import clock

# How many unfinished sheets a rater holds. Whole units are dealt ahead, to show without a wait.
DIALOGUES_HELD, WHOLE_UNITS_HELD = 1, 6
HELD_IF_UNSHARED = 200


def deal(annotator: Annotator) -> list[Sheet]:
    """The rater's unfinished sheets, with new ones if they are due. Empty when they are done."""
    with locking(study := annotator.study):
        if not study.is_tagging or not _note_visit(annotator):
            return []
        if study.is_shared:
            idle = study.annotators.on_panel().filter(seen_at__lt=study.idle_since)
            hand_on(Sheet.objects.filter(annotator__in=idle, finished=False))
            take_back(annotator)
        if study.question == Question.VERDICT and not annotator.sheets.exists():
            bar_games_by_name(annotator)
        unfinished = annotator.sheets.filter(finished=False, handed_on=False)
        if (wanted := _most_held(annotator) - unfinished.count()) > 0:
            assign(annotator, _next_items(annotator, wanted))
        return list(unfinished.select_related("item"))


def has_items_for(annotator: Annotator) -> bool:
    """Whether a deal would give them anything. Nothing is dealt."""
    with locking(annotator.study):
        sheets = deal(annotator)
        transaction.set_rollback(True)
    return bool(sheets)


def _note_visit(annotator: Annotator) -> bool:
    return bool(
        Annotator.objects.filter(pk=annotator.pk, dropped=False).update(seen_at=clock.now())
    )


def _most_held(annotator: Annotator) -> int:
    if annotator.is_model or not annotator.study.is_shared:
        return HELD_IF_UNSHARED
    return DIALOGUES_HELD if annotator.study.unit == Unit.LINE else WHOLE_UNITS_HELD


def _next_items(annotator: Annotator, wanted: int) -> list[StudyItem]:
    study = annotator.study
    had = Exists(Sheet.objects.filter(annotator=annotator, item=OuterRef("pk")))
    items = study.items.exclude(had).exclude(pk__in=annotator.barred.all())
    items = items.order_by("taken", "draw")
    if annotator.is_model or not study.is_shared:
        return list(items[:wanted])
    held = annotator.sheets.filter(handed_on=False).count()
    if study.items_each:
        wanted = max(0, min(wanted, study.items_each - held))
    if study.raters_a_unit:
        items = items.filter(taken__lt=study.raters_a_unit)
    if annotator.kind == Annotator.Kind.READER:
        return _one_a_game(annotator, items, wanted)
    return _in_share(annotator, items, wanted) if study.raters_a_unit else list(items[:wanted])


def _in_share(annotator: Annotator, items: QuerySet[StudyItem], wanted: int) -> list[StudyItem]:
    study = annotator.study
    room = {pk: share - held for pk, (share, held) in _shares(study).items()}
    own_room = room.pop(annotator.pk)
    others = sorted((pk for pk in room if room[pk] > 0), key=lambda pk: -room[pk])
    if own_room <= 0:
        return list(_beyond_the_others(study, items, others)[:wanted])
    wanted, last_place = min(wanted, own_room), study.raters_a_unit - 1
    chosen = list(items.filter(taken__lt=last_place)[:wanted])
    last_places = items.filter(taken=last_place)
    # First those that whoever is furthest behind cannot fill, so that they still find their share.
    for slowest in others[:1] if last_place else ():
        theirs = Sheet.objects.filter(annotator=slowest, item=OuterRef("pk"))
        chosen += last_places.filter(Exists(theirs))[: wanted - len(chosen)]
    return [*chosen, *last_places.exclude(pk__in=[it.pk for it in chosen])[: wanted - len(chosen)]]


def _one_a_game(annotator: Annotator, items: QuerySet[StudyItem], wanted: int) -> list[StudyItem]:
    """Whoever has judged one of a game's panes could tell the other's kind from it."""
    study = annotator.study
    if (study.unit, study.question) != (Unit.DIALOGUE, Question.VERDICT):
        return list(items[:wanted])
    seen = annotator.sheets.values("item__dialogue__transcript")
    unseen = items.exclude(dialogue__transcript__in=seen).annotate(game=F("dialogue__transcript"))
    first_of: dict[int, StudyItem] = {}
    for item in unseen[: 2 * wanted]:
        first_of.setdefault(item.game, item)
    return list(first_of.values())[:wanted]


def _shares(study: Study) -> dict[int, tuple[int, int]]:
    """For each named rater who is still at work: their share, and how much of it they hold."""
    working = study.annotators.on_panel().filter(kind=Annotator.Kind.NAMED)
    working = working.filter(seen_at__gte=study.idle_since)
    sheets = Sheet.objects.counted(study).order_by().values_list("annotator")
    held = dict(sheets.annotate(Count("pk")))
    own = {pk: held.pop(pk, 0) for pk in working.values_list("pk", flat=True)}
    places = study.items.count() * study.raters_a_unit - sum(held.values())
    each, spare = divmod(places, len(own) or 1)
    return {pk: (each + (at < spare), count) for at, (pk, count) in enumerate(own.items())}


def _beyond_the_others(
    study: Study, items: QuerySet[StudyItem], others: list[int]
) -> QuerySet[StudyItem]:
    """Items that those with room in their share cannot fill, having had them or being barred."""
    had = count_of(Sheet.objects.filter(annotator__in=others), "item")
    bars = count_of(Annotator.barred.through.objects.filter(annotator__in=others), "studyitem")
    return items.filter(taken__lt=study.raters_a_unit - len(others) + had + bars)


def expected_of(study: Study) -> dict[int, int]:
    """By rater: how many sheets they will have had in the end, as things stand."""
    items, shares = study.items.count(), _shares(study) if study.raters_a_unit else {}
    bars = Annotator.barred.through.objects.filter(annotator__study=study).values_list("annotator")
    barred = dict(bars.annotate(Count("pk")))
    expected = {}
    for pk, kind in study.annotators.values_list("pk", "kind"):
        limits = [items - barred.get(pk, 0)]
        if kind != Annotator.Kind.MODEL:
            limits += [study.items_each or items, max(shares.get(pk, [items]))]
        expected[pk] = min(limits)
    return expected


def assign(annotator: Annotator, items: Sequence[StudyItem]) -> list[Sheet]:
    """Gives the rater these very items, whatever their share."""
    if not items:
        return []
    study, cuts = annotator.study, annotator.study.cuts or [0]
    last = annotator.sheets.aggregate(last=Max("position", default=0))["last"]
    dice = Random(f"{study.seed} {annotator.pk} {last}")
    sheets = Sheet.objects.bulk_create(
        Sheet(
            annotator=annotator,
            item=item,
            position=position,
            saved_at=None,
            tags=[""] * item.units,
            # In rotation, so that each item is read at every length about as often.
            turns=cuts[
                (Random(f"{study.seed} {item.pk}").getrandbits(16) + item.taken) % len(cuts)
            ],
            swapped=study.unit == Unit.GAME and dice.random() < 0.5,
        )
        for position, item in enumerate(dice.sample(items, len(items)), last + 1)
    )
    if not annotator.is_model:
        dealt = StudyItem.objects.filter(pk__in=[item.pk for item in items])
        dealt.update(taken=F("taken") + 1)
        # A new draw, or the same raters would meet on item after item.
        for item in items:
            item.draw = dice.getrandbits(31)
        StudyItem.objects.bulk_update(items, ["draw"])
    return sheets


def hand_on(sheets: QuerySet[Sheet]) -> None:
    """Frees their places for other raters. What is written on them is kept, and does not count."""
    held = sheets.filter(handed_on=False).exclude(annotator__kind=Annotator.Kind.MODEL)
    for annotator in held.order_by().values_list("annotator", flat=True).distinct():
        own = held.filter(annotator=annotator)
        StudyItem.objects.filter(pk__in=own.values("item")).update(taken=F("taken") - 1)
        own.update(handed_on=True)


def take_back(annotator: Annotator) -> None:
    """A rater who returns gets back those of their sheets whose places are still free."""
    with locking(study := annotator.study):
        is_free = Q(item__taken__lt=study.raters_a_unit) if study.raters_a_unit else Q()
        if sheets := dict(
            annotator.sheets.filter(is_free, handed_on=True).values_list("pk", "item")
        ):
            StudyItem.objects.filter(pk__in=sheets.values()).update(taken=F("taken") + 1)
            Sheet.objects.filter(pk__in=sheets).update(handed_on=False)


def next_sheet(annotator: Annotator) -> Sheet | None:
    """The one that was saved last if it is unfinished, or else the first unfinished."""
    waiting = deal(annotator)
    saved = annotator.sheets.exclude(saved_at=None).order_by("saved_at")
    latest = saved.values_list("pk", flat=True).last()
    return next((one for one in waiting if one.pk == latest), waiting[0] if waiting else None)
