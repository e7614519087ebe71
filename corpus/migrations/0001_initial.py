import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("site", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("revision", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.BinaryField()),
                ("folder", models.TextField()),
                ("staging", models.UUIDField()),
                ("labels_name", models.TextField()),
                ("dpi", models.FloatField(null=True)),
                ("demo", models.BooleanField(default=False)),
                ("listed", models.BooleanField(default=False)),
                ("passed_over", models.IntegerField(default=0)),
                ("relabelled", models.IntegerField(default=0)),
                ("unmatched", models.JSONField(default=list)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="corpus.collection",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="task",
                        to="site.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("path", models.BinaryField()),
                ("page", models.IntegerField(default=1)),
                ("pages", models.IntegerField(default=0)),
                ("digest", models.CharField(max_length=64)),
                ("form_region", models.JSONField(null=True)),
                ("labels", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("added", "Added"),
                            ("present", "Present"),
                            ("skipped", "Skipped"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("cause", models.TextField()),
                ("attempts", models.IntegerField(default=0)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="corpus.import",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["task", "state"], name="corpus_entr_task_id_39c1a8_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.TextField()),
                ("page", models.IntegerField(default=1)),
                ("pages", models.IntegerField(default=1)),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("writer", models.CharField(blank=True, max_length=200)),
                ("metadata", models.JSONField(default=dict)),
                ("region", models.JSONField(default=list)),
                ("given_dpi", models.FloatField(null=True)),
                ("pipeline", models.IntegerField(db_index=True)),
                ("values", models.JSONField(default=dict)),
                ("profile", models.BinaryField()),
                ("sample", models.JSONField(default=list)),
                ("skew", models.FloatField(null=True)),
                ("dpi", models.FloatField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="corpus.collection",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpus.import",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["collection", "file"], name="corpus_docu_collect_1ccd2c_idx"
                    )
                ],
            },
        ),
    ]
