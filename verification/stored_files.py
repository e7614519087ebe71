"""The files of cases, for backups and for `rex doctor`."""

from verification.cases.archive import files_needed
from verification.models import Case

FOLDER = "cases"


def listing() -> dict[str, str]:
    """Return a description of each file that a case needs, by its name in the storage."""
    titles = {}
    for case in Case.objects.all():
        examinations = [
            (examination, list(examination.results.defer("why")))
            for examination in case.examinations.all()
        ]
        for digest, title in files_needed(list(case.exhibits.all()), examinations).items():
            titles[f"{case.folder}/{digest}"] = f"case {case.pk}, {title}"
    return titles
