"""The tables of DNC that a study and a file have in common."""

from analysis.agreement.dnc import SPEAKERS, Degrees, Tally
from analysis.tables import Cell, Column, Table

DNC_COLUMNS = [
    f"{who} {what}" for who in ("Partner", "Judge", "Dialogue") for what in ("n", "N", "DNC")
]
DNC_NOTE = (
    "n is the utterances with an agreed feature; N is all of that speaker’s, pauses included."
)
SHARE = Column("Share", 0, "percent")


def dnc_cells(degrees: Degrees) -> list[Cell]:
    return [*degrees.partner.figures, *degrees.judge.figures, *degrees.overall.figures]


def commonest(tally: Tally) -> str:
    """The two commonest features, and any that tie with the second."""
    structure = tally.structure()
    least = min((count for _, count, _ in structure[:2]), default=0)
    shown = [f"{code} ({SHARE.show(share)})" for code, count, share in structure if count >= least]
    return "; ".join(shown) or "none"


def structure_table(title: str, degrees: Degrees) -> Table:
    rows: list[list[Cell]] = [
        [speaker.capitalize(), *feature]
        for speaker in SPEAKERS
        for feature in getattr(degrees, speaker).structure()
    ]
    return Table(title, ["Speaker", "Feature", "n", SHARE], rows)
