import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import contest.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("contest", "0001_initial"),
        ("judging", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dialogue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.CharField(blank=True, max_length=5)),
                (
                    "partner",
                    models.CharField(
                        blank=True,
                        choices=[("program", "Program"), ("human", "Human"), ("", "Partner")],
                        max_length=8,
                    ),
                ),
                ("partner_name", models.CharField(blank=True, max_length=200)),
                ("keys", models.BinaryField(null=True)),
                ("rule", models.JSONField(default=dict)),
                ("hand_edited", models.BooleanField(default=False)),
                ("frozen", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ImportedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("effort", models.BigIntegerField()),
                ("format", models.CharField(max_length=40)),
                ("roles", models.JSONField(default=dict)),
                ("notes", models.JSONField(default=list)),
                ("batch", models.CharField(blank=True, db_index=True, max_length=32)),
                ("preview", models.JSONField(default=dict)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("compressed", models.BinaryField()),
                ("previewed", models.BinaryField(default=b"")),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Publication",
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
                ("published_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "contest",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="publication",
                        to="contest.contest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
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
                        choices=[("draft", "Draft"), ("tagging", "Tagging"), ("closed", "Closed")],
                        default="draft",
                        max_length=8,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[("tagged", "Tagged"), ("labels", "Labels"), ("slots", "Slots")],
                        default="tagged",
                        max_length=8,
                    ),
                ),
                ("codebook", models.JSONField(default=list)),
                ("guidelines", models.TextField(blank=True)),
                ("practice", models.TextField(blank=True)),
                ("mask_names", models.BooleanField(default=True)),
                ("other_names", models.TextField(blank=True)),
                ("low_score_is_best", models.BooleanField(default=True)),
                ("provenance", models.TextField(blank=True)),
                ("seed", models.PositiveIntegerField(default=contest.models.new_seed)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Annotator",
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
                ("simulated", models.BooleanField(default=False)),
                ("dropped", models.BooleanField(default=False)),
                ("practised", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotators",
                        to="analysis.study",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="StudyItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lines", models.PositiveIntegerField(default=0)),
                ("had_keys", models.BooleanField(default=False)),
                ("rulings", models.JSONField(default=dict)),
                (
                    "dialogue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="study_items",
                        to="analysis.dialogue",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="analysis.study",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Sheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tags", models.JSONField(default=list)),
                ("notes", models.JSONField(default=dict)),
                ("finished", models.BooleanField(default=False)),
                ("stamps", models.JSONField(default=dict)),
                ("answered", models.PositiveIntegerField(default=0)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheets",
                        to="analysis.annotator",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sheets",
                        to="analysis.studyitem",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Transcript",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(db_index=True, max_length=64)),
                ("title", models.CharField(max_length=200)),
                ("edition", models.CharField(blank=True, max_length=200)),
                ("round", models.CharField(blank=True, max_length=200)),
                ("judge", models.CharField(blank=True, max_length=200)),
                ("program", models.CharField(blank=True, max_length=200)),
                ("score", models.FloatField(null=True)),
                ("started_ms", models.BigIntegerField(null=True)),
                ("simulated", models.BooleanField(default=False)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "contest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcripts",
                        to="contest.contest",
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="transcripts",
                        to="analysis.importedfile",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcripts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pairing",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcript",
                        to="judging.pairing",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="dialogue",
            name="transcript",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dialogues",
                to="analysis.transcript",
            ),
        ),
        migrations.CreateModel(
            name="Utterance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "speaker",
                    models.CharField(
                        choices=[("judge", "Judge"), ("partner", "Partner")], max_length=8
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("folded", models.TextField(blank=True)),
                ("pause", models.BooleanField(default=False)),
                ("start", models.BigIntegerField(null=True)),
                ("end", models.BigIntegerField(null=True)),
                ("first_key", models.PositiveIntegerField(null=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("labels", models.JSONField(default=dict)),
                (
                    "dialogue",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="utterances",
                        to="analysis.dialogue",
                    ),
                ),
            ],
            options={
                "ordering": ["dialogue_id", "number"],
            },
        ),
        migrations.AddConstraint(
            model_name="studyitem",
            constraint=models.UniqueConstraint(
                models.F("study"), models.F("dialogue"), name="one_item_a_dialogue"
            ),
        ),
        migrations.AddConstraint(
            model_name="sheet",
            constraint=models.UniqueConstraint(
                models.F("annotator"), models.F("item"), name="one_sheet_a_dialogue"
            ),
        ),
        migrations.AddConstraint(
            model_name="transcript",
            constraint=models.UniqueConstraint(
                models.F("owner"), models.F("fingerprint"), name="one_import_an_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="utterance",
            constraint=models.UniqueConstraint(
                models.F("dialogue"), models.F("number"), name="one_line_a_number"
            ),
        ),
    ]
