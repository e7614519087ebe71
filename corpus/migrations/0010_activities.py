import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0009_measurement_revision")]

    operations = [
        migrations.RenameModel(old_name="Gathering", new_name="Activity"),
        migrations.AlterField(
            model_name="activity",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="activities",
                to="corpus.collection",
            ),
        ),
    ]
