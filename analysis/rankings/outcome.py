"""Who won, in plain words."""

from collections.abc import Mapping, Sequence

from analysis.rankings import findings
from analysis.rankings.experiment.findings import main_finding
from analysis.rankings.maths.chance import Chances
from analysis.rankings.maths.rules import Player, Ranking, Standing
from analysis.rankings.results import ContestResult, result_of
from contest.models import Contest
from contest.wording import counted, listed, percent


def headline(result: ContestResult) -> list[str]:
    """The finding, then how far it can be trusted."""
    names, placed = result.play.names, [row for row in result.rows if row.place]
    if not (claim := findings.main_claim(result)):
        return about_ballots(result.ranking, result.format.rule, names, result.chances) + _lead(
            result
        )
    finding = winners(result.ranking.programs, names)
    if len(placed) == 1:
        finding = f"{placed[0].program} was {findings.taken(placed[0].rate, result)}."
    elif placed and placed[1].place != 1:
        finding = f"{placed[0].program} comes first, {findings.taken(placed[0].rate, result)}."
    if result.study and result.study.mixes_formats:
        finding = f"{result.format.label} games: {finding}"
    contrast = main_finding(result.study) if result.study else []
    few = findings.about_few_judges(len(result.judging.by_judge)) if placed else []
    claims = findings.claimed([claim], findings.leaders(result))
    return [*contrast, finding, *_lead(result), *claims, *few]


def first_place(contest: Contest) -> list[str]:
    """For the reveal to announce. Nobody, unless there was another program to beat."""
    placed = [row for row in result_of(contest).rows if row.place]
    return [str(row.program) for row in placed if row.place == 1] if len(placed) > 1 else []


def _lead(result: ContestResult) -> list[str]:
    """Nothing where first place is shared, or the rule has no test of it."""
    placed = [row for row in result.rows if row.place]
    if len(placed) < 2 or placed[1].place == 1:
        return []
    first, second = placed[:2]
    if result.lead:
        rival, is_clear = result.lead.rival, result.lead.is_clear
    elif result.format.rule == "mean-rank" and result.concordance and first.score and second.score:
        rival = second.program.pk
        is_clear = second.score - first.score > result.concordance.critical_difference
    else:
        return []
    return [findings.about_a_lead(str(first.program), result.play.names[rival], is_clear)]


def about_ballots(
    ranking: Ranking, rule: str, names: Mapping[Player, str], chances: Chances | None
) -> list[str]:
    sentences = [winners(ranking.programs, names)]
    if not ranking.counted:
        return [*sentences, "The rule needs a complete ballot, and there is none."]
    if rule == "median-1991":
        sentences.append(_grand_prize(ranking, names, chances))
    return [*sentences, f"This rests on {counted(len(ranking.counted), 'complete ballot')}."]


def winners(standings: Sequence[Standing[Player]], names: Mapping[Player, str]) -> str:
    first = [names[standing.player] for standing in standings if standing.place == 1]
    if not first:
        return "No program can be placed."
    if len(first) > 1:
        return f"{listed(first)} share first place."
    if sum(standing.place is not None for standing in standings) == 1:
        return f"{first[0]} is the only program placed."
    return f"{first[0]} comes first."


def _grand_prize(ranking: Ranking, names: Mapping[Player, str], chances: Chances | None) -> str:
    medians = [human.score for human in ranking.humans if human.score is not None]
    if not medians:
        return "No human has a median to beat, so there is no grand prize."
    bar = f"the last human’s median of {float(max(medians)):g}"
    if not ranking.grand_prize:
        return f"No program beats {bar}, so there is no grand prize."
    prized = listed([names[player] for player in ranking.grand_prize])
    sentence = f"The grand prize goes to {prized}, for beating {bar}."
    if chances:
        sentence += (
            " Judges who ranked at random would award one in"
            f" {percent(chances.grand_prize)} of contests of this size."
        )
    return sentence
