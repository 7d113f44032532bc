"""What a reader must know before trusting a result: what is missing, changed or simulated."""

from collections.abc import Collection, Mapping

from analysis.rankings.experiment.findings import about_formats, basis_of
from analysis.rankings.outcome import winners
from analysis.rankings.results import ContestResult
from analysis.rankings.voided import voided_by_program
from contest.wording import counted, listed, percent

SIMULATED_PEOPLE = "Simulated people took part."


def caveats_of(result: ContestResult, names: Mapping[int, str] | None) -> list[str]:
    """With no `names`, they give numbers alone, and are fit for the public."""
    play, ranking = result.play, result.ranking

    def who(people: Collection[int]) -> str:
        return f": {listed([names[pk] for pk in people])}" if names else ""

    caveats = [SIMULATED_PEOPLE] if play.simulated else []
    if result.study:
        caveats += basis_of(result.study) + about_formats(result.study, result.format)
    judges = result.judging.by_judge.values()
    answers_a_game = 1 if result.format.question == "which" else result.format.panes
    if play.is_imported and all(one.right.total <= answers_a_game for one in judges):
        caveats.append(
            "The imported table shows no judge twice. If people did judge several games, the"
            " intervals are too narrow."
        )
    if missing := result.without_ballot:
        caveats.append(f"There is no ballot from {counted(len(missing), 'judge')}{who(missing)}.")
    if incomplete := ranking.incomplete:
        caveats.append(
            f"The ranking leaves out {counted(len(incomplete), 'incomplete ballot')}"
            f"{who(incomplete)}. With every ballot counted:"
            f" {winners(ranking.with_incomplete, play.names)}"
        )
    if shortened := [judge for judge in play.shortened_ballots if judge in ranking.counted]:
        caveats.append(
            f"Voided conversations were struck from {counted(len(shortened), 'ballot')}, and the"
            f" rest renumbered{who(shortened)}."
        )
    if unjudged := result.without_verdict:
        games = counted(unjudged.total(), "game")
        caveats.append(f"The rates leave out {games} with no verdict{who(unjudged)}.")
    if play.voids:
        voids = counted(len(play.voids), f"voided {play.pairing_noun}")
        caveats.append(f"Every figure leaves out {voids}.")
    if ranges := [
        f"{it.of.program} anywhere from {' to '.join(map(percent, bounds))}"
        for it in voided_by_program(result)
        if it.abandoned and (bounds := it.bounds_if_abandoned_counted)
    ]:
        caveats.append(f"The games that hidden humans abandoned could put {listed(ranges)}.")
    if play.erased:
        people = "1 person was" if play.erased == 1 else f"{play.erased:,} people were"
        caveats.append(f"The data of {people} erased, and their {play.pairing_noun}s voided.")
    if withdrawn := result.withdrawn:
        caveats.append(
            f"The ranking leaves out {counted(len(withdrawn), 'player')} who dropped out before"
            f" meeting every judge{who(withdrawn)}."
        )
    if substitutes := play.substitutes:
        caveats.append(f"{counted(len(substitutes), 'substitute')} took part{who(substitutes)}.")
    if play.amended:
        decisions = "verdicts and ballots" if result.format.ballot else "verdicts"
        verb = "was" if play.amended == 1 else "were"
        caveats.append(
            f"{play.amended:,} of the {decisions} {verb} changed, or entered by an organiser."
            " The latest version counts."
        )
    return caveats
