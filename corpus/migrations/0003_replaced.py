from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_writers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="suggestion",
            name="state",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("accepted", "Accepted"),
                    ("corrected", "Corrected"),
                    ("rejected", "Rejected"),
                    ("replaced", "Replaced"),
                ],
                default="open",
                max_length=9,
            ),
        ),
    ]
