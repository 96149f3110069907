import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("codebook", "0001_initial"),
        ("coding", "0001_initial"),
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ready", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number", models.IntegerField()),
                (
                    "rule",
                    models.CharField(
                        choices=[
                            ("majority", "Majority: the one answer with most votes"),
                            ("unanimous", "Unanimous: only where all coders agree"),
                            ("median", "Median, for scales"),
                            ("mean", "Mean, for scales"),
                            (
                                "dawid-skene",
                                "Dawid-Skene: weighs each coder by their estimated errors",
                            ),
                            ("imported", "Imported"),
                        ],
                        max_length=20,
                    ),
                ),
                ("min_votes", models.IntegerField(default=1)),
                ("file_name", models.TextField(default="")),
                ("digest", models.CharField(default="", max_length=64)),
                ("content_hash", models.CharField(max_length=64)),
                ("report", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="releases",
                        to="projects.project",
                    ),
                ),
                (
                    "questions",
                    models.ManyToManyField(related_name="releases", to="codebook.question"),
                ),
                ("rounds", models.ManyToManyField(related_name="releases", to="coding.round")),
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
            name="GoldLabel",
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
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("unanimous", "Unanimous"),
                            ("majority", "Majority"),
                            ("median", "Median"),
                            ("mean", "Mean"),
                            ("dawid-skene", "Dawid-Skene"),
                            ("single coder", "Single coder"),
                            ("adjudicated", "Adjudicated"),
                            ("imported", "Imported"),
                            ("tie", "Unresolved: a tie"),
                            ("not unanimous", "Unresolved: not unanimous"),
                            ("too few votes", "Unresolved: too few votes"),
                            (
                                "awaits earlier question",
                                "Unresolved: so is the question that it depends on",
                            ),
                            ("ambiguous", "Adjudicated as ambiguous"),
                            ("not asked", "Not asked, given the gold of an earlier question"),
                        ],
                        max_length=30,
                    ),
                ),
                ("votes", models.JSONField()),
                ("probability", models.FloatField(null=True)),
                ("posterior", models.FloatField(null=True)),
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
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="gold.release",
                    ),
                ),
            ],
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
                ("answer", models.JSONField(null=True)),
                ("comment", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "adjudicator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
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
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("is_put_off", models.BooleanField(default=False)),
                (
                    "adjudicator",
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
                        related_name="claims",
                        to="codebook.question",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.unit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("question", "unit"), name="one_claim_a_unit")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="one_release_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="goldlabel",
            constraint=models.UniqueConstraint(
                fields=("release", "question", "unit"), name="one_gold_a_unit"
            ),
        ),
    ]
