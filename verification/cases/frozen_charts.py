"""The chart that an earlier examination's report keeps, whatever becomes of the case's own.

An examiner makes the chart after seeing a result, so the latest report follows the present chart.
It stops doing so when another examination begins, or when an exhibit leaves with its crops.
"""

from typing import Any

from django.db.models import QuerySet

from verification.models import Case, Crop, Examination, Exhibit

CROP_FIELDS = ("row", "page", "box", "arrows", "remark")
EXHIBIT_FIELDS = ("role", "name", "digest", "dpi")


def present_crops(case: Case) -> list[Crop]:
    """Return the crops that the case's chart has at this moment."""
    return list(Crop.objects.filter(exhibit__case=case).select_related("exhibit__case"))


def freeze(case: Case, examinations: QuerySet[Examination]) -> None:
    """Store a copy of the present chart in each of the examinations that has none yet.

    The caller must hold the case's lock.
    """
    copy = [
        _field_values(crop, CROP_FIELDS) | {"exhibit": _field_values(crop.exhibit, EXHIBIT_FIELDS)}
        for crop in present_crops(case)
    ]
    examinations.filter(chart__isnull=True).update(chart=copy)


def crops_of(examination: Examination) -> list[Crop]:
    """Return the crops that an examination's report shows.

    Those of a frozen chart are not rows of the database, and nor are their exhibits.
    """
    if examination.chart is None:
        return present_crops(examination.case)
    return [
        Crop(
            exhibit=Exhibit(case=examination.case, **frozen["exhibit"]),
            **{name: frozen[name] for name in CROP_FIELDS},
        )
        for frozen in examination.chart
    ]


def files_in(examination: Examination) -> dict[str, str]:
    """Return the name of each file that an examination's frozen chart is cut from, by SHA-256."""
    exhibits = (frozen["exhibit"] for frozen in examination.chart or [])
    return {exhibit["digest"]: exhibit["name"] for exhibit in exhibits}


def _field_values(row: Crop | Exhibit, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
