import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import contest.models
import judging.models.play


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("contest", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fault", models.TextField(blank=True)),
                ("is_cut_short", models.BooleanField(default=False)),
                ("is_settled", models.BooleanField(db_index=True, default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("part", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                ("text", models.TextField()),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Scorer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "token",
                    models.CharField(default=contest.models.new_token, max_length=32, unique=True),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SeatClaim",
            fields=[
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="contest.participant",
                    ),
                ),
                ("server", models.CharField(db_index=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recruitment_id", models.CharField(blank=True, max_length=64)),
                ("recruitment_digest", models.CharField(blank=True, max_length=64)),
                ("prolific_session_id", models.CharField(blank=True, max_length=64)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("step", models.CharField(default="ready", max_length=10)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_warned", models.BooleanField(default=False)),
                ("games_begun", models.PositiveSmallIntegerField(default=0)),
                ("games_as_judge", models.PositiveSmallIntegerField(default=0)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("finished", "Finished"),
                            ("stranded", "Stranded"),
                            ("left", "Left"),
                            ("idle", "Dropped as idle"),
                            ("removed", "Removed"),
                        ],
                        max_length=8,
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                ("answers", models.JSONField(default=dict)),
                (
                    "game",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="players",
                        to="judging.game",
                    ),
                ),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="member",
                        to="contest.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="AbuseReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("is_handled", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="judging.game",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="judging.member",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="OpenStudy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=contest.models.new_token, max_length=32, unique=True),
                ),
                ("is_admitting", models.BooleanField(default=True)),
                ("places", models.PositiveIntegerField(default=200)),
                ("games_each", models.PositiveSmallIntegerField(default=4)),
                (
                    "identification",
                    models.CharField(
                        choices=[
                            ("none", "Nothing: they are anonymous"),
                            ("typed", "An id that they type, such as a student number"),
                            ("prolific", "Their Prolific id, from the link"),
                        ],
                        default="none",
                        max_length=8,
                    ),
                ),
                ("silence_seconds", models.PositiveIntegerField(default=90)),
                ("away_seconds", models.PositiveIntegerField(default=300)),
                ("wait_seconds", models.PositiveIntegerField(default=600)),
                ("questions", models.TextField(blank=True)),
                ("debrief", models.TextField(blank=True)),
                ("finished_code", models.CharField(blank=True, max_length=32)),
                ("stranded_code", models.CharField(blank=True, max_length=32)),
                ("unfinished_code", models.CharField(blank=True, max_length=32)),
                ("no_consent_code", models.CharField(blank=True, max_length=32)),
                ("tended_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tended_since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "contest",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="open_study",
                        to="contest.contest",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="judging.openstudy",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="judging.openstudy",
            ),
        ),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address_digest", models.CharField(max_length=64)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arrivals",
                        to="judging.openstudy",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("void_reason", models.TextField(blank=True)),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="pairings",
                        to="contest.participant",
                    ),
                ),
                (
                    "replay_of",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replay",
                        to="judging.pairing",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "side",
                    models.CharField(choices=[("left", "Left"), ("right", "Right")], max_length=5),
                ),
                (
                    "key",
                    models.CharField(
                        default=judging.models.play.new_conversation_key, max_length=32, unique=True
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="conversations",
                        to="contest.participant",
                    ),
                ),
                (
                    "pairing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to="judging.pairing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "key",
                    models.CharField(
                        default=judging.models.play.new_conversation_key, max_length=32, unique=True
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="contest.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="judging.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("started_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("watched_at", models.DateTimeField(db_index=True, null=True)),
                ("time_left", models.DurationField(null=True)),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="contest.contest",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="pairing",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairings",
                to="judging.round",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="round",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="game", to="judging.round"
            ),
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.PositiveSmallIntegerField()),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="judging.answer",
                    ),
                ),
                (
                    "scorer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="judging.scorer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Selection",
            fields=[
                (
                    "contest_ptr",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="contest.contest",
                    ),
                ),
                ("answer_seconds", models.PositiveIntegerField(default=60)),
                (
                    "final",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="selection",
                        to="contest.contest",
                    ),
                ),
            ],
            bases=("contest.contest",),
        ),
        migrations.AddField(
            model_name="scorer",
            name="selection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scorers",
                to="judging.selection",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="selection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="judging.selection",
            ),
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("entered_by", models.CharField(blank=True, max_length=160)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("human_sides", models.JSONField()),
                ("confidence", models.PositiveSmallIntegerField()),
                ("reason", models.TextField(blank=True)),
                (
                    "pairing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="judging.pairing",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="judging.openstudy",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="judging.member",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="judging.wording",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Ballot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("entered_by", models.CharField(blank=True, max_length=160)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("order", models.JSONField()),
                ("humans", models.PositiveSmallIntegerField(null=True)),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="ballots",
                        to="contest.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("judge"), models.F("version"), name="one_ballot_a_version"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.PositiveSmallIntegerField(choices=[(0, "Judge"), (1, "Partner")]),
                ),
                ("seq", models.PositiveIntegerField()),
                ("at", models.PositiveIntegerField()),
                ("deleted", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("ends_line", models.BooleanField()),
                ("sent_ms", models.BigIntegerField()),
                ("typed_ms", models.BigIntegerField()),
                ("received_ms", models.BigIntegerField()),
                ("late", models.BooleanField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="judging.conversation",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("conversation"),
                        models.F("author"),
                        models.F("seq"),
                        name="one_edit_a_number",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(fields=["ending", "study"], name="judging_mem_ending_95cf1f_idx"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("recruitment_digest", ""), _negated=True),
                fields=("study", "recruitment_digest"),
                name="one_participation_an_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                models.F("pairing"), models.F("side"), name="one_partner_a_side"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                models.F("question"), models.F("entry"), name="one_answer_an_entry"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                models.F("contest"), models.F("number"), name="one_round_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                models.F("scorer"), models.F("answer"), name="one_score_a_scorer"
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                models.F("pairing"), models.F("version"), name="one_verdict_a_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="wording",
            constraint=models.UniqueConstraint(
                models.F("study"), models.F("version"), name="one_wording_a_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(
                models.F("member"), models.F("wording"), name="one_consent_a_wording"
            ),
        ),
    ]
