"""The least that admits people in oTree: a consent page, and a page on which pairs wait."""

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


class Paired(Page):
    pass


page_sequence = [Consent, Waiting, Paired]
