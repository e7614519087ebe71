import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_replaced"),
        ("verification", "0002_signatures"),
    ]

    operations = [
        migrations.AddField(
            model_name="signatureevaluation",
            name="collection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="corpus.collection",
            ),
        ),
    ]
