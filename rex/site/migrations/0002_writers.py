from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="subject",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
    ]
