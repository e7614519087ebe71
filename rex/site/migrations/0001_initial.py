from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("title", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(default="Waiting to start")),
                ("done", models.IntegerField(default=0)),
                ("total", models.IntegerField(default=0)),
                ("cancelling", models.BooleanField(default=False)),
                ("attempts", models.IntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("paced_from", models.DateTimeField(null=True)),
                ("paced_done", models.IntegerField(default=0)),
            ],
        ),
    ]
