from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from analysis.annotation.files.options import (
    add_table_options,
    choices_from,
    no_tag_among,
    print_notes,
)
from bots.errors import UserError
from contest.commands import ParlourCommand

if TYPE_CHECKING:
    from analysis.agreement.fleiss import Kappa
    from analysis.agreement.summary import Agreement

MAX_RESAMPLES = 100_000


class Command(ParlourCommand):
    help = "Measure how well raters agree: Fleiss' kappa, Krippendorff's alpha and more."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_table_options(parser, "a row an item, its name first, then a column a rater")
        parser.add_argument(
            "--blank-is-none", action="store_true", help="an empty cell means no tag, not missing"
        )
        parser.add_argument(
            "--resamples", type=int, default=1000, metavar="N", help="for intervals; default 1000"
        )

    def handle(self, *arguments: str, **options: Any) -> None:
        import numpy as np

        from analysis.agreement.summary import Agreement
        from analysis.annotation.files.reading import read_matrix
        from analysis.annotation.report.agreement import AGREEMENT_TABLES

        if not 100 <= options["resamples"] <= MAX_RESAMPLES:
            raise UserError(f"--resamples takes 100 to {MAX_RESAMPLES}.")
        choices = choices_from(options)
        matrix = read_matrix(options["file"], choices)
        categories = matrix.ratings.categories
        agreement = Agreement(
            matrix.ratings,
            matrix.raters,
            categories,
            no_tag_among(categories, options),
            np.unique(matrix.dialogues, return_inverse=True)[1] if matrix.dialogues else None,
            options["resamples"],
        )
        print_notes(options, choices)
        heading = f"{agreement.kappa.items:,} items, rated by {', '.join(matrix.raters)}"
        tables = [make(agreement) for make in AGREEMENT_TABLES.values()]
        text = "\n\n".join([heading, *(table.as_text() for table in tables if table.rows)])
        self.report(options, _document(agreement) | {"notes": choices.notes}, text)


def _document(agreement: "Agreement") -> dict[str, Any]:
    return _described(agreement.kappa) | {
        "raters": agreement.raters,
        "categories": agreement.categories,
        "alpha": agreement.alpha.value,
        "alpha_items": agreement.alpha.items,
        "alpha_undefined_because": agreement.alpha.reason,
        "item_sets": {name: _described(it) for name, it in agreement.by_item_set.items()},
        "by_category": {name: _described(it) for name, it in agreement.by_category.items()},
        "cohen": [
            {
                "raters": [one, other],
                "items": it.items,
                "kappa": it.value,
                "undefined_because": it.reason,
            }
            for one, other, it in agreement.by_pair
        ],
        "without": [{"rater": name} | _described(it) for name, it in agreement.without_each],
        "confusion": agreement.confusions,
    }


def _described(kappa: "Kappa") -> dict[str, Any]:
    names = ("items", "complete_items", "raw_agreement", "z", "p", "interval", "resampled", "band")
    figures = {name: getattr(kappa, name) for name in names}
    return {"fleiss_kappa": kappa.value, **figures, "undefined_because": kappa.reason}
