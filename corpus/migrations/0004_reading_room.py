from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import corpus.models


def keep_regions(apps: Any, schema_editor: Any) -> None:
    for document in apps.get_model("corpus", "Document").objects.exclude(region=[]):
        left, top, right, foot = document.region
        document.preparation = {
            "include": [[[left, top], [right, top], [right, foot], [left, foot]]]
        }
        document.save(update_fields=["preparation"])


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_replaced"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="canvas",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="document",
            name="parent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="units",
                to="corpus.document",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="part",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="document",
            name="preparation",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="document",
            name="reduction",
            field=models.IntegerField(default=1),
        ),
        migrations.AddField(
            model_name="document",
            name="size",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="document",
            name="transcription",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="layout",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="entry",
            name="leaf",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="address",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="import",
            name="leaves",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="import",
            name="zones",
            field=models.JSONField(default=list),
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
                ("what", models.TextField()),
                ("before", models.JSONField(default=dict)),
                ("made", models.JSONField(default=list)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="corpus.collection",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Gathering",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=corpus.models.new_token, max_length=30, unique=True),
                ),
                ("text", models.TextField(blank=True)),
                ("questions", models.JSONField(default=list)),
                ("open_until", models.DateTimeField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gatherings",
                        to="corpus.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answers",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("given", models.JSONField()),
                (
                    "quiz",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="corpus.gathering",
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_regions, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="document",
            name="region",
        ),
    ]
