"""What people are called in an export: their names, or "Judge 1"."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis.rankings.play import Play
from contest.models import Contest
from contest.names import NameFinder
from contest.people import pseudonyms
from judging.known_names import names_in_contest


@dataclass(frozen=True)
class Naming:
    names: Mapping[int, str]
    private: NameFinder | None = None

    def text(self, typed: str) -> str:
        """Free text, as an export may show it. A nickname gets through."""
        return self.private.hide(typed) if self.private else typed


def naming_for(contest: Contest, play: Play, with_names: bool) -> Naming:
    if with_names:
        return Naming(play.names)
    return Naming(pseudonyms(contest), names_in_contest(contest))
