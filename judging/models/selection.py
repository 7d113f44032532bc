from django.db import models
from django.urls import reverse

from contest.models import Contest, Participant, new_token
from judging.models.play import new_conversation_key


class Selection(models.Model):
    contest = models.OneToOneField(Contest, models.CASCADE, related_name="selection")
    answer_seconds = models.PositiveIntegerField(default=60)
    is_decided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Selection for {self.contest}"

    def entrants(self) -> models.QuerySet[Participant]:
        """With those who have been eliminated, and finalists who have since been removed."""
        return Participant.everyone.filter(contest=self.contest_id, role="program")


class Question(models.Model):
    selection = models.ForeignKey(Selection, models.CASCADE, related_name="questions")
    number = models.PositiveIntegerField()
    # Each part is a conversation of its own.
    part = models.PositiveIntegerField()
    heading = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.text


class Answer(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    entry = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    # Blank for silence, which earns 0 and is shown to no scorer.
    text = models.TextField(blank=True)
    # What scorers know it by: row ids would give away the order of answering.
    key = models.CharField(max_length=32, unique=True, default=new_conversation_key)

    class Meta:
        constraints = [models.UniqueConstraint("question", "entry", name="one_answer_an_entry")]

    def __str__(self) -> str:
        return self.text


class Scorer(models.Model):
    selection = models.ForeignKey(Selection, models.CASCADE, related_name="scorers")
    name = models.CharField(max_length=80)
    token = models.CharField(max_length=32, unique=True, default=new_token)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("score", args=[self.token])


class Score(models.Model):
    scorer = models.ForeignKey(Scorer, models.CASCADE, related_name="scores")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="scores")
    points = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("scorer", "answer", name="one_score_a_scorer")]

    def __str__(self) -> str:
        return f"{self.points} from {self.scorer}"
