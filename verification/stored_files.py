"""The files of cases, for backups and for `rex doctor`."""

from verification.cases.archive import files_of
from verification.models import Case

FOLDER = "cases"


def listing() -> dict[str, str]:
    """Each file's name in the storage, and what it is of."""
    titles = {}
    for case in Case.objects.all():
        examinations = [
            (examination, list(examination.results.defer("why")))
            for examination in case.examinations.all()
        ]
        for digest, title in files_of(list(case.exhibits.all()), examinations).items():
            titles[f"{case.folder}/{digest}"] = f"case {case.pk}, {title}"
    return titles
