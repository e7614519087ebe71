from typing import Any

from django.db import migrations

VERSIONS = {"rex": "0.1.0", "pipeline": 3, "calibration": 1}  # of all that was stored without them


def stamp(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("verification.Run").objects.filter(job__kind="validate")
    for run in (*runs, *apps.get_model("verification.SignatureEvaluation").objects.all()):
        run.results = [{"versions": VERSIONS} | result for result in run.results]
        run.save(update_fields=["results"])


class Migration(migrations.Migration):
    dependencies = [("verification", "0006_kept_evaluations")]

    operations = [migrations.RunPython(stamp, migrations.RunPython.noop)]
