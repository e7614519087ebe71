import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
        ("site", "0002_writers"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredHandprint",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.document",
                    ),
                ),
                ("data", models.BinaryField()),
                ("angles", models.BinaryField()),
                ("concavity", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("writer", models.CharField(max_length=200)),
                ("confidence", models.FloatField()),
                ("stranger", models.FloatField()),
                ("none_of_these", models.BooleanField()),
                ("runners_up", models.JSONField(default=list)),
                ("informative", models.FloatField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("accepted", "Accepted"),
                            ("corrected", "Corrected"),
                            ("rejected", "Rejected"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="corpus.document",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="site.job",
                    ),
                ),
            ],
        ),
    ]
