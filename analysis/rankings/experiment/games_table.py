"""games.csv: a row a verdict, with all that a model of the study needs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from analysis.downloads import csv_lines
from analysis.rankings.experiment.exclusions import excluded_games
from analysis.rankings.experiment.messages import message_counts
from analysis.rankings.experiment.order import judges_turns
from analysis.rankings.naming import Naming
from contest.people import pseudonyms
from judging.known_names import names_in_contest
from judging.models import Author, OpenStudy, Pairing, Response, Verdict
from judging.verdicts.judged import JudgedPane, judged_panes

COLUMNS = {
    "game": "The game's number, which is round in the other files. It has two rows under"
    " no-assumptions, where the judge gives a verdict on each pane.",
    "condition": "Empty in a study without conditions.",
    "format": "three-party, viva-voce or no-assumptions. Their verdicts must not be pooled.",
    "judge": "The judge.",
    "human": "The hidden human who was judged, or else the one beside the program, if any.",
    "program": "The program that was judged. Empty where a human was.",
    "kind": "program or human: whom the verdict is about. Always program in three-party.",
    "taken_for_human": "1 or 0. Filled in void and excluded games too: see analysed.",
    "analysed": "1 if the results use this row: it is neither void nor excluded.",
    "void": "Why the game does not count, as a code such as human-left.",
    "excluded": "Which of the study's exclusions leaves out a game that counts: judge-failed-check,"
    " human-failed-check, judge-answer, human-answer or few-messages.",
    "confidence": "The judge's stated chance of being right, from 50 to 100.",
    "reason": "In the judge's words.",
    "judge_game": "1 for the first game that this person judged, and so on, void ones included.",
    "judge_game_in_either_role": "The same, counting also the games in which they hid.",
    "started_at": "In ISO 8601.",
    "seconds_allowed": "The most that the game could last.",
    "seconds_played": "From its start until typing stopped.",
    "whole_messages": "1 if whole messages were shown, and 0 if every key was.",
    "ended_in_silence": "1 if it ended because a partner left the judge unanswered.",
    "side": "The pane of the one who was judged: left or right. A lone pane is left.",
    "conversation": "That pane's key, as in conversations.csv and log.jsonl.",
    "messages_to_program": "Lines that the judge sent to the program, other than blank ones.",
    "messages_from_program": "Those that the program sent.",
    "messages_to_human": "Those that the judge sent to the hidden human.",
    "messages_from_human": "Those that the hidden human sent.",
    "simulated": "1 if the judge or the hidden human was simulated.",
}
ROLES = {"judge": "The judge", "human": "The hidden human"}


class GamesTable(NamedTuple):
    columns: dict[str, str]
    """Each with its meaning."""
    rows: list[list[Any]]


def games_csv(study: OpenStudy, with_names: bool = False) -> Iterator[str]:
    columns, rows = games_table(study, with_names)
    return csv_lines(list(columns), rows)


def games_table(study: OpenStudy, with_names: bool = False) -> GamesTable:
    contest = study.contest
    naming = Naming(pseudonyms(contest), None if with_names else names_in_contest(contest))
    people, pairings = _People(study, naming), Pairing.objects.filter(round__contest=contest)
    seats = defaultdict(list)
    for pane in judged_panes(pairings, also_void=True):
        if pane.taken_for_human is not None:
            seats[pane.pairing].append(pane)
    judged = list(pairings.select_related("round__game", "round__rules").order_by("round__number"))
    counting = [pane for one in judged if not one.void_code for pane in seats[one.pk]]
    sent = message_counts(pairings)
    excluded, turns = excluded_games([study], counting, sent), judges_turns(study)
    reasons = dict(Verdict.objects.filter(pairing__in=pairings).values_list("pairing", "reason"))
    simulated = set(contest.participants.filter(simulated=True).values_list("pk", flat=True))

    def messages(pane: JudgedPane | None) -> list[int | None]:
        return [pane and sent[pane.key, author] for author in Author]

    rows = []
    for pairing in judged:
        panes, round_, why_not = seats[pairing.pk], pairing.round, excluded.get(pairing.pk)
        rules, game = round_.rules, round_.game
        for pane in panes:
            if pane.is_human and rules.format.question == "which":
                continue
            assert round_.started_at and round_.ends_at
            program = None if pane.is_human else pane
            beside = next((one for one in (pane, *panes) if one.is_human), None)
            human = beside and beside.player
            rows.append(
                [
                    *(round_.number, game.condition or None, rules.format_key),
                    *(naming.names[pane.judge], human and naming.names[human]),
                    *(program and naming.names[pane.player], "program" if program else "human"),
                    int(bool(pane.taken_for_human)),
                    int(not (pairing.void_code or why_not)),
                    *(pairing.void_code or None, why_not and why_not.value),
                    *(pane.confidence, naming.text(reasons[pairing.pk]), *turns[pairing.pk]),
                    *(round_.started_at.isoformat(timespec="seconds"), rules.round_seconds),
                    round((round_.ends_at - round_.started_at).total_seconds(), 1),
                    *(int(rules.whole_messages), int(game.ended_in_silence), pane.side, pane.key),
                    *messages(program),
                    *messages(beside),
                    int(pane.judge in simulated or human in simulated),
                    *people.cells(pane.judge, round_.number),
                    *people.cells(human, round_.number),
                ]
            )
    return GamesTable(COLUMNS | people.columns, rows)


class _People:
    """What each person answered, and what their link said."""

    def __init__(self, study: OpenStudy, naming: Naming) -> None:
        design = study.design
        self._parameters = design.recorded_parameters
        self._links = {
            person: {name: naming.text(value) for name, value in parameters.items()}
            for person, parameters in study.members.values_list("participant", "parameters")
        }
        self._questions = {one.name: one.text for one in design.questions}
        self._answers: dict[tuple[int, int | None, str], str | float | None] = {}
        responses = Response.objects.filter(member__study=study).exclude(name="")
        for one in responses.select_related("member", "game__round"):
            self._questions.setdefault(one.name, one.wording)
            game = one.game.round.number if one.game else None
            self._answers[one.member.participant_id, game, one.name] = _as_exported(one, naming)

    @property
    def columns(self) -> dict[str, str]:
        columns = {}
        for role, who in ROLES.items():
            for name, text in self._questions.items():
                meaning = f"{who}'s answer to “{text}” A scale is counted from 1."
                columns[f"{role}_answer_{name}"] = meaning
            for name in self._parameters:
                columns[f"{role}_link_{name}"] = f"{who}'s link's parameter {name}."
        return columns

    def cells(self, person: int | None, game: int) -> list[str | float | None]:
        if person is None:
            return [None] * (len(self._questions) + len(self._parameters))
        given = self._answers
        return [
            *(given.get((person, game, q), given.get((person, None, q))) for q in self._questions),
            *(self._links[person].get(name) for name in self._parameters),
        ]


def _as_exported(response: Response, naming: Naming) -> str | float | None:
    if (number := response.number) is not None:
        return int(number) if number.is_integer() else number
    return naming.text(str(response)) or None
