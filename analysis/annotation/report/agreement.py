"""The tables of agreement, the same for a study and for a file."""

from collections.abc import Callable

from analysis.agreement.fleiss import Kappa
from analysis.agreement.pairs import PairedAgreement
from analysis.agreement.summary import Agreement, Level
from analysis.tables import Cell, Column, Table, interval_columns

RAW = Column("Raw agreement", 1, "percent")
KAPPA_COLUMNS: list[Column | str] = ["Kappa", *interval_columns(), "Band", RAW, "N"]
KAPPA_COLUMNS += [Column("Dropped", hides_zeros=True), Column("z", 1), Column("p", style="p")]
ABOUT_KAPPA = (
    "The band puts kappa in words. Raw agreement is the share of pairs of raters who chose"
    " alike, and N counts the items."
    " z and p test kappa against chance, taking items to be independent."
)
ABOUT_ALPHA = "Alpha reads like kappa, and also uses the items that some raters skipped."
READS_DIFFERENTLY = "A large rise points to someone who reads the codebook differently."
UNITS = {
    "dialogue": "Intervals take each dialogue as one unit, since its lines resemble each other.",
    "item": "Intervals come from resampling the items.",
}


def kappa_table(title: str, heading: str, kappas: dict[str, Kappa], *notes: str) -> Table:
    rows: list[list[Cell]] = [
        [
            *(name, it.value, *(it.interval or (None, None)), it.band or "undefined"),
            *(it.raw_agreement, it.complete_items, it.dropped, it.z, it.p, it.reason),
        ]
        for name, it in kappas.items()
    ]
    if any(it.dropped for it in kappas.values()):
        notes += ("Items are dropped if they lack one of their ratings.",)
    units = {it.resampled for it in kappas.values()}
    notes += (*(note for unit, note in UNITS.items() if unit in units), ABOUT_KAPPA)
    return _with_reasons(title, [heading, *KAPPA_COLUMNS], rows, " ".join(notes))


def _overall(agreement: Agreement) -> Table:
    note = "Kappa is 1 for perfect agreement, and 0 for what chance would give."
    return kappa_table("Fleiss’ kappa", "Items", agreement.by_item_set, note)


def _features(agreement: Agreement) -> Table:
    note = "Each row asks only whether that feature was chosen or not."
    return kappa_table("Kappa by feature", "Feature", agreement.by_category, note)


def _alpha(agreement: Agreement) -> Table:
    note = ABOUT_ALPHA
    if len(agreement.categories) > 2 and all(map(str.isdecimal, agreement.categories)):
        note += " It takes these numbers for names. Read a scale as one (--level ordinal)."
    return _alphas(
        "Krippendorff’s nominal alpha", "Items", {"With two ratings or more": agreement.alpha}, note
    )


def _pairs(agreement: Agreement) -> Table:
    rows: list[list[Cell]] = [
        [one, other, it.value, it.raw_agreement, it.items, it.reason]
        for one, other, it in agreement.by_pair
        if it.items or agreement.ratings.assigned is None
    ]
    columns: list[Column | str] = ["One", "Other", "Kappa", RAW, "N"]
    return _with_reasons(
        "Cohen’s kappa for each pair", columns, rows, "On the items that both rated."
    )


def _without(agreement: Agreement) -> Table:
    whole = agreement.kappa.value
    rows: list[list[Cell]] = []
    for name, it in agreement.without_each:
        change = None if it.value is None or whole is None else it.value - whole
        rows.append([name, it.value, change, it.complete_items, it.reason])
    columns: list[Column | str] = ["Without", "Kappa", Column("Change", 3), "N"]
    note = READS_DIFFERENTLY
    if agreement.ratings.assigned is not None:
        note += " As the work is shared, each row is of the items that others rated."
    return _with_reasons("Kappa without each annotator", columns, rows, note)


def _confusion(agreement: Agreement) -> Table:
    rows: list[list[Cell]] = [[name, *row.values()] for name, row in agreement.confusions.items()]
    note = "Pairs of annotators who gave one item these two tags. The diagonal is agreement."
    return Table("Confusion between tags", ["Tag", *agreement.confusions], rows, note)


def _by_tag(agreement: Agreement) -> Table:
    note = "For each tag, whether it was given or not."
    return kappa_table("Kappa by tag", "Tag", agreement.by_category, note)


def _alphas(title: str, heading: str, alphas: dict[str, PairedAgreement], note: str) -> Table:
    rows: list[list[Cell]] = [
        [name, it.value, it.raw_agreement, it.items, it.reason] for name, it in alphas.items()
    ]
    return _with_reasons(title, [heading, "Alpha", RAW, "N"], rows, note)


def _alpha_by_tag(agreement: Agreement) -> Table:
    return _alphas("Krippendorff’s alpha by tag", "Tag", agreement.alpha_by_tag, ABOUT_ALPHA)


def _scale_alpha(agreement: Agreement) -> Table:
    levels: list[Level] = ["ordinal", "interval"]
    levels.sort(key=lambda level: level != agreement.level)
    alphas = {level.capitalize(): agreement.alpha_of(agreement.ratings, level) for level in levels}
    note = (
        "Alpha is 1 for perfect agreement and 0 for chance, and a near miss counts less against it"
        " than a far one. Ordinal alpha uses only the points’ order; interval alpha takes their"
        " steps to be equal. N counts the items with two ratings or more."
    )
    return _alphas("Krippendorff’s alpha", "Level", alphas, note)


def _alpha_without(agreement: Agreement) -> Table:
    note = "A large rise points to someone who uses the scale differently."
    title = f"{agreement.level.capitalize()} alpha without each annotator"
    return _alphas(title, "Without", dict(agreement.alpha_without_each), note)


def _with_reasons(
    title: str, columns: list[Column | str], rows: list[list[Cell]], note: str = ""
) -> Table:
    """Each row ends in why a figure is undefined. That column is shown only if any is."""
    if not any(reason for *_, reason in rows):
        return Table(title, columns, [row[:-1] for row in rows], note)
    rows = [[*row, f"{str(reason).capitalize()}." if reason else ""] for *row, reason in rows]
    return Table(title, [*columns, Column("Why undefined", is_remark=True)], rows, note)


AGREEMENT_TABLES: dict[str, Callable[[Agreement], Table]] = {
    "kappa": _overall,
    "alpha": _alpha,
    "features": _features,
    "pairs": _pairs,
    "without": _without,
    "confusion": _confusion,
}
TABLES_OF_TAGS = {"features": _by_tag, "alpha": _alpha_by_tag}
TABLES_OF_A_SCALE = {"alpha": _scale_alpha, "without": _alpha_without}


def agreement_tables(agreement: Agreement) -> dict[str, Table]:
    """Those that suit its level."""
    makers = TABLES_OF_TAGS if agreement.level == "tags" else AGREEMENT_TABLES
    makers = TABLES_OF_A_SCALE if agreement.is_scale else makers
    return {key: make(agreement) for key, make in makers.items()}
