"""The least that admits people in oTree: a consent page, and a waiting page."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, WaitPage, models


class C(BaseConstants):
    NAME_IN_URL = "hall"
    PLAYERS_PER_GROUP = 2
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    consent = models.BooleanField()


class Consent(Page):
    form_model = "player"
    form_fields = ["consent"]


class Waiting(WaitPage):
    pass


def creating_session(subsession: Subsession) -> None:
    """Each has a partner who never comes, so that all stay on the waiting page, as ours do."""
    players = subsession.get_players()
    half = len(players) // 2
    subsession.set_group_matrix(
        [list(pair) for pair in zip(players[:half], players[half:], strict=True)]
    )


page_sequence = [Consent, Waiting]
