import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("codebook", "0001_initial"),
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="KnownUnit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("set_name", models.CharField(max_length=120)),
                ("key", models.CharField(max_length=250)),
                ("is_example", models.BooleanField(default=False)),
                ("text", models.TextField()),
                ("before", models.TextField(default="")),
                ("after", models.TextField(default="")),
                ("metadata", models.JSONField(default=dict)),
                ("answers", models.JSONField()),
                ("explanation", models.TextField(default="")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="known_units",
                        to="projects.project",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="known_copies",
                        to="corpus.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.IntegerField(null=True)),
                ("position", models.IntegerField()),
                ("is_single", models.BooleanField(db_default=False)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("tie-break", "Tie Break"),
                            ("training", "Training"),
                            ("check", "Check"),
                            ("retest", "Retest"),
                        ],
                        db_default="planned",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("free", "Free"),
                            ("held", "Held"),
                            ("done", "Done"),
                            ("withdrawn", "Withdrawn"),
                            ("lapsed", "Lapsed"),
                            ("skipped", "Skipped"),
                        ],
                        db_default="free",
                        max_length=10,
                    ),
                ),
                ("ticket", models.BigIntegerField(null=True)),
                ("is_correct", models.BooleanField(null=True)),
                ("milliseconds", models.BigIntegerField(null=True)),
                (
                    "coder",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.unit",
                    ),
                ),
                (
                    "known",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="coding.knownunit",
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
                ("ready", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=120)),
                ("shown_columns", models.JSONField(default=dict)),
                ("file_name", models.TextField(default="")),
                ("digest", models.CharField(default="", max_length=64)),
                ("coders_per_unit", models.IntegerField()),
                ("reliability_units", models.IntegerField(null=True)),
                ("balanced", models.BooleanField(default=False)),
                ("by_document", models.BooleanField(default=False)),
                ("tie_break", models.BooleanField(default=False)),
                ("is_training", models.BooleanField(default=False)),
                ("pass_mark", models.IntegerField(default=0)),
                ("known_set", models.CharField(default="", max_length=120)),
                ("known_ids", models.JSONField(default=list)),
                ("check_every", models.IntegerField(default=0)),
                ("retest_every", models.IntegerField(default=0)),
                ("completion_code", models.CharField(default="", max_length=100)),
                ("n_units", models.IntegerField()),
                ("n_assignments", models.IntegerField()),
                ("n_tie_breaks", models.IntegerField(default=0)),
                ("n_reoffered", models.IntegerField(default=0)),
                ("paused", models.BooleanField(default=False)),
                ("in_discussion", models.BooleanField(default=False)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="projects.project",
                    ),
                ),
                (
                    "recodes",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="codebook.category",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="corpus.sample",
                    ),
                ),
                (
                    "training",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="coding.round",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="codebook.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("skip", "Skip"), ("flag", "Flag"), ("discussion", "Discussion")],
                        max_length=10,
                    ),
                ),
                ("key", models.UUIDField(null=True, unique=True)),
                ("text", models.TextField()),
                ("is_handled", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="coding.assignment",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.unit",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notes",
                        to="coding.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="coding.round",
            ),
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cursor", models.IntegerField(default=0)),
                ("late_cursor", models.IntegerField(default=0)),
                ("lease_expires_at", models.DateTimeField(null=True)),
                ("n_done", models.IntegerField(default=0)),
                ("n_extra", models.IntegerField(default=0)),
                ("n_served", models.IntegerField(default=0)),
                ("last_ticket", models.BigIntegerField(default=0)),
                ("share", models.IntegerField(null=True)),
                ("cap", models.IntegerField(null=True)),
                ("is_admitted", models.BooleanField(default=False)),
                ("has_left", models.BooleanField(default=False)),
                ("unblinded_at", models.DateTimeField(null=True)),
                (
                    "coder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="projects.member",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="coding.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(null=True, unique=True)),
                ("revises", models.UUIDField(null=True)),
                ("answers", models.JSONField(null=True)),
                ("frozen_out", models.BooleanField(db_default=False)),
                ("seconds", models.FloatField(null=True)),
                ("created_at", models.DateTimeField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="coding.assignment",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="codebook.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("category_set", models.JSONField(null=True)),
                ("number", models.FloatField(null=True)),
                ("text", models.TextField(null=True)),
                ("for_reliability", models.BooleanField()),
                ("for_gold", models.BooleanField()),
                (
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="codebook.category",
                    ),
                ),
                (
                    "coder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="codebook.question",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.unit",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="coding.round",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="coding.submission",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="knownunit",
            constraint=models.UniqueConstraint(
                fields=("project", "set_name", "key"), name="once_in_a_set"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_round_a_name"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["round", "state", "coder", "position", "milliseconds"], name="the_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("known__isnull", False)),
                fields=["coder", "known"],
                name="known_to_a_coder",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("unit", "round", "slot"), name="one_assignment_a_slot"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("coder__isnull", False), ("slot__isnull", False)),
                fields=("round", "coder", "unit"),
                name="one_slot_a_coder",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ticket__isnull", False)),
                fields=("coder", "ticket"),
                name="one_a_ticket",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("round", "coder"), name="one_seat_a_coder"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["round", "question"], name="labels_of_a_question"),
        ),
    ]
