import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0002_writers"),
        ("verification", "0003_stored_sets"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="case",
            name="job",
        ),
        migrations.RemoveField(
            model_name="case",
            name="method",
        ),
        migrations.RemoveField(
            model_name="exhibit",
            name="verdict",
        ),
        migrations.AddField(
            model_name="case",
            name="conclusion",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="case",
            name="key",
            field=models.UUIDField(default=uuid.uuid4),
        ),
        migrations.AddField(
            model_name="case",
            name="notes",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="case",
            name="question",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="exhibit",
            name="dpi",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="exhibit",
            name="kind",
            field=models.CharField(
                choices=[("handwriting", "Handwriting"), ("signature", "Signature")],
                default="signature",
                max_length=11,
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="exhibit",
            name="box",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AlterField(
            model_name="exhibit",
            name="problem",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="Crop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row", models.CharField(max_length=200)),
                ("page", models.IntegerField(default=1)),
                ("box", models.JSONField()),
                ("arrows", models.JSONField(blank=True, default=list)),
                ("remark", models.TextField(blank=True)),
                (
                    "exhibit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crops",
                        to="verification.exhibit",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Examination",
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
                        choices=[("handwriting", "Handwriting"), ("signature", "Signature")],
                        max_length=11,
                    ),
                ),
                ("method", models.CharField(max_length=40)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.TextField()),
                ("exhibits", models.JSONField()),
                ("population", models.BigIntegerField(blank=True, null=True)),
                ("writer", models.CharField(blank=True, max_length=200)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="examinations",
                        to="verification.case",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="examination",
                        to="site.job",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("who", models.TextField()),
                ("what", models.TextField()),
                ("seal", models.CharField(max_length=64)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="verification.case",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("figures", models.JSONField()),
                ("why", models.JSONField(blank=True)),
                (
                    "examination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="verification.examination",
                    ),
                ),
            ],
            options={
                "ordering": ("number",),
                "unique_together": {("examination", "number")},
            },
        ),
    ]
