import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import contest.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Contest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("setup", "Setting up"),
                            ("playing", "In play"),
                            ("locked", "Locked"),
                            ("revealed", "Revealed"),
                        ],
                        default="setup",
                        max_length=12,
                    ),
                ),
                ("format_key", models.CharField(default="loebner", max_length=20)),
                ("whole_messages", models.BooleanField(default=False)),
                ("judge_instructions", models.TextField(blank=True)),
                ("confederate_instructions", models.TextField(blank=True)),
                ("round_seconds", models.PositiveIntegerField(default=300)),
                ("release_delay_ms", models.PositiveIntegerField(default=300)),
                ("self_paced", models.BooleanField(default=False)),
                ("is_demo", models.BooleanField(default=False)),
                ("is_open_study", models.BooleanField(default=False)),
                ("watch_token", models.CharField(blank=True, db_index=True, max_length=32)),
                ("seed", models.PositiveIntegerField(default=contest.models.new_seed)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organisers",
                    models.ManyToManyField(related_name="contests", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=160)),
                ("action", models.CharField(max_length=40)),
                ("details", models.JSONField(default=dict)),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_events",
                        to="contest.contest",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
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
                ("expires_at", models.DateTimeField()),
                (
                    "contest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="contest.contest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("subject", models.CharField(blank=True, db_index=True, max_length=80)),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("share_done", models.FloatField(default=0)),
                ("note", models.TextField(blank=True)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("judge", "Judge"),
                            ("confederate", "Confederate"),
                            ("program", "Program"),
                        ],
                        max_length=12,
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "token",
                    models.CharField(default=contest.models.new_token, max_length=32, unique=True),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("engine", models.CharField(blank=True, max_length=32)),
                ("settings", models.JSONField(default=dict)),
                ("fault", models.TextField(blank=True)),
                ("connected_until", models.DateTimeField(null=True)),
                ("wants_help", models.BooleanField(default=False)),
                ("has_left", models.BooleanField(default=False)),
                ("erased", models.BooleanField(default=False)),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="contest.contest",
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replaces",
                        to="contest.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("conversation", models.CharField(db_index=True, max_length=32)),
                ("in_trial", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("settings", models.JSONField(default=dict)),
                ("replies", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
                ("tokens_in", models.PositiveBigIntegerField(default=0)),
                ("tokens_out", models.PositiveBigIntegerField(default=0)),
                ("estimated", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appearances",
                        to="contest.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "contest_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="contest.contest",
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("chat", "Chat"), ("check", "Check"), ("selection", "Selection")],
                        max_length=10,
                    ),
                ),
                ("part", models.PositiveIntegerField(default=0)),
                ("conversation", models.CharField(max_length=32, unique=True)),
                ("passed", models.BooleanField(null=True)),
                ("outcome", models.TextField(blank=True)),
                ("examiner", models.CharField(blank=True, max_length=32)),
                ("examined_until", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="contest.participant",
                    ),
                ),
            ],
            bases=("contest.contest",),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                models.F("contest"), models.F("name"), name="one_name_a_contest"
            ),
        ),
    ]
