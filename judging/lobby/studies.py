"""What the organiser does to a study that is open."""

from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest, Stage, new_token
from judging.lobby.games import cut_short
from judging.lobby.progress import bring_to_an_end
from judging.models import Ending, OpenStudy, Phase, VoidCode


def stop_admitting(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.STOPPED_ADMITTING_PEOPLE, during=Stage.PLAYING):
        OpenStudy.objects.filter(contest=contest).update(is_admitting=False)


def admit_again(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.BEGAN_ADMITTING_PEOPLE_AGAIN, during=Stage.PLAYING):
        # A class's score and vote leave its screen, since people will be playing again.
        OpenStudy.objects.filter(contest=contest).update(
            is_admitting=True, phase=Phase.GAMES, vote_game=None
        )


def replace_study_link(contest: Contest, actor: Actor) -> None:
    """Those who have joined keep their own links, and the old one still leads them there."""
    with changing(contest, actor, Action.REPLACED_STUDYS_LINK):
        study = OpenStudy.objects.get(contest=contest)
        study.former_links.create(token=study.token)
        OpenStudy.objects.filter(contest=contest).update(token=new_token())


def end_for_everyone(contest: Contest, actor: Actor) -> None:
    """Whoever is still in it counts as stranded, and is owed their pay."""
    with changing(contest, actor, Action.ENDED_STUDY_FOR_EVERYONE, during=Stage.PLAYING):
        study = OpenStudy.objects.get(contest=contest)
        OpenStudy.objects.filter(pk=study.pk).update(is_admitting=False)
        end_all_play(study, Ending.STRANDED)


def end_all_play(study: OpenStudy, ending: Ending) -> None:
    """A game with no verdict yet does not count. The contest's row is held."""
    for game in study.games.filter(is_settled=False, round__pairings__verdicts=None):
        cut_short(game, VoidCode.STUDY_ENDED)
    for member in study.members.filter(ending=""):
        bring_to_an_end(member, ending)


ACTIONS = {
    "stop-admitting": stop_admitting,
    "admit": admit_again,
    "new-link": replace_study_link,
    "end-study": end_for_everyone,
}
