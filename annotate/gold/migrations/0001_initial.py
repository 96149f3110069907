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
                        choices=[("majority", "Majority"), ("imported", "Imported")], max_length=20
                    ),
                ),
                ("min_votes", models.IntegerField(default=1)),
                ("file_name", models.TextField(default="")),
                ("digest", models.CharField(max_length=64)),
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
                            ("single coder", "Single coder"),
                            ("imported", "Imported"),
                            ("tie", "Unresolved: a tie"),
                            ("too few votes", "Unresolved: too few votes"),
                        ],
                        max_length=20,
                    ),
                ),
                ("votes", models.JSONField()),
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
