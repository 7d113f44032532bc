import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0012_drop_the_old_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="is_reason_picked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="openstudy",
            name="phase",
            field=models.CharField(
                choices=[
                    ("games", "Games"),
                    ("last-verdicts", "Last Verdicts"),
                    ("score", "Score"),
                    ("vote", "Vote"),
                    ("tally", "Tally"),
                    ("answer", "Answer"),
                ],
                default="games",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="openstudy",
            name="vote_game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="judging.game",
            ),
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("choice", models.CharField(max_length=8)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="judging.game",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="judging.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("game"), models.F("member"), name="one_vote_a_game"
                    )
                ],
            },
        ),
    ]
