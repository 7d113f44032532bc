"""Each model against the panel. Only units that both have answered are compared."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Sum

from analysis.agreement.pairs import cohen_kappa, scale_alpha
from analysis.agreement.ratings import MISSING, Integers, Ratings
from analysis.annotation.report.data import StudyData
from analysis.models import ModelRater, ModelReply, Study
from analysis.models.questions import Question
from analysis.rankings.rate_tables import rate_cells
from analysis.rankings.samples import rate_of
from analysis.tables import Cell, Column, Table, interval_columns


def tables_for(study: Study, raters: Sequence[ModelRater]) -> dict[str, Table]:
    data = StudyData(study)
    beside = {rater: _beside_the_majority(data, rater) for rater in raters}
    tables = {"majority": _against_the_majority(data, beside)}
    if not any((ratings.codes != MISSING).all(axis=1).any() for ratings in beside.values()):
        tables["majority"] = _answered(raters)
    else:
        tables["answers"] = _by_answer(study, beside)
    if data.ratings.votes.any():
        tables["people"] = _against_each_person(data, raters)
    return tables


def _beside_the_majority(data: StudyData, rater: ModelRater) -> Ratings:
    names = np.array([*data.categories, ""], object)
    return Ratings.from_columns([names[_codes_of(data, rater)].tolist(), data.agreed])


def _codes_of(data: StudyData, rater: ModelRater) -> Integers:
    return data.ratings_of([rater.annotator_id]).codes[:, 0]


def _answered(raters: Sequence[ModelRater]) -> Table:
    rows: list[list[Cell]] = []
    for rater in raters:
        replies = ModelReply.objects.filter(sheet__annotator=rater.annotator_id)
        sums = replies.aggregate(asked=Sum("units", default=0), read=Sum("answered", default=0))
        rows.append([str(rater), sums["read"], sums["asked"] - sums["read"]])
    note = "People have no majority yet on any unit that a model has answered."
    return Table("Model-labelled answers", ["Model", "Answered", "Missing"], rows, note)


def _against_the_majority(data: StudyData, beside: dict[ModelRater, Ratings]) -> Table:
    answered, rows = _answered(list(beside)), []
    for counts, ratings in zip(answered.rows, beside.values(), strict=True):
        both = (ratings.codes != MISSING).all(axis=1)
        alike = (ratings.codes[both, 0] == ratings.codes[both, 1]).tolist()
        items = data.entry_of_line[both].tolist()
        rate = rate_of((same, item, None) for same, item in zip(alike, items, strict=True))
        kappa = cohen_kappa(ratings, 0, 1).value
        rows.append([*counts, *rate_cells(rate)[1:], kappa])
    columns = [*answered.columns, "Compared", Column("Same as the majority", 0, "percent")]
    note = (
        "A missing answer is one whose reply could not be read. “Compared” counts the"
        " answers for which the people have a majority. A kappa of 0 is no better than chance."
    )
    note += " The interval allows for lines that share a dialogue." * (data.study.unit == "line")
    columns += [*interval_columns(0, "percent"), "Cohen’s kappa"]
    return Table("Model-labelled answers beside the people’s majority", columns, rows, note)


def _by_answer(study: Study, beside: dict[ModelRater, Ratings]) -> Table:
    is_several, rows = study.question == Question.TAGS, []
    for rater, ratings in beside.items():
        both = ratings.of_items((ratings.codes != MISSING).all(axis=1))
        for choice in study.choices:
            split = (both.with_tag if is_several else both.one_against_rest)(choice.code)
            gave = split.codes == 0
            counts = [*gave.sum(axis=0).tolist(), int(gave.all(axis=1).sum())]
            rows.append([str(rater), choice.code, *counts, cohen_kappa(split, 0, 1).value])
    columns = [
        "Model",
        "Answer",
        "Given by the model",
        "By the majority",
        "By both",
        "Cohen’s kappa",
    ]
    note = "A is a game’s first pane as recorded, whichever side it was shown on."
    is_a_side = (study.unit, study.question) == ("game", Question.VERDICT)
    return Table("Model-labelled answers, counted by answer", columns, rows, note * is_a_side)


def _against_each_person(data: StudyData, raters: Sequence[ModelRater]) -> Table:
    rows: list[list[Cell]] = []
    for rater in raters:
        own = _codes_of(data, rater)
        is_shared = (own != MISSING) & data.ratings.votes.any(axis=1)
        own, votes = own[is_shared], data.ratings.votes[is_shared]
        given = votes.sum(axis=1)
        with_people = _share(votes[np.arange(len(own)), own].sum(), given.sum())
        among_people = _share((votes * (votes - 1)).sum(), (given * (given - 1)).sum())
        rows.append([str(rater), len(own), with_people, among_people])
        if data.study.question == Question.SCALE:
            rows[-1].append(_alpha_with_the_median(data, own, votes))
    shares = [
        Column(title, 0, "percent")
        for title in ("The model and a person agree", "Two people agree")
    ]
    columns: list[Column | str] = ["Model", "Compared", *shares]
    columns += ["Alpha with the median"] * (data.study.question == Question.SCALE)
    note = f"How often two answers about the same {data.study.unit} match. It needs no majority."
    return Table("Model-labelled answers beside each person’s", columns, rows, note)


def _share(count: int, total: int) -> float | None:
    return float(count / total) if total else None


def _alpha_with_the_median(data: StudyData, own: Integers, votes: Integers) -> float | None:
    """Of two middle ratings, the lower is taken."""
    values = [float(name) if name.isdecimal() else 0 for name in data.categories]
    order = np.argsort(values, kind="stable")
    so_far = votes[:, order].cumsum(axis=1)
    median = order[(2 * so_far >= so_far[:, -1:]).argmax(axis=1)]
    pair = Ratings(np.column_stack([own, median]), data.categories)
    return scale_alpha(pair, values, data.study.scale.get("level") != "interval").value
