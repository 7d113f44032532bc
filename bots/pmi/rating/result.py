from dataclasses import dataclass
from typing import Literal

from bots.pmi.paper import Estimate
from bots.pmi.questions import Item

Evidence = Literal["counts", "vectors", "spelling", "none"]


@dataclass(frozen=True)
class Rating:
    item: Item
    value: float
    """From 1 to 10, until it is moved onto the judge's scale."""
    evidence: Evidence
    detail: str
    """What the rating rests on, in a sentence."""
    estimates: tuple[Estimate, ...] = ()
    """The paper's queries and their counts, whether or not they were enough to use."""
