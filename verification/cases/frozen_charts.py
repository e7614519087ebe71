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
    return list(Crop.objects.filter(exhibit__case=case).select_related("exhibit__case"))


def freeze(case: Case, examinations: QuerySet[Examination]) -> None:
    """Call with the case locked. An examination that has its copy already keeps that."""
    copy = [
        _fields(crop, CROP_FIELDS) | {"exhibit": _fields(crop.exhibit, EXHIBIT_FIELDS)}
        for crop in present_crops(case)
    ]
    examinations.filter(chart__isnull=True).update(chart=copy)


def crops_of(examination: Examination) -> list[Crop]:
    """Those of a frozen chart are not rows of the database, and nor are their exhibits."""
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
    """The SHA-256 and the name of each file that its frozen chart is cut from."""
    exhibits = (frozen["exhibit"] for frozen in examination.chart or [])
    return {exhibit["digest"]: exhibit["name"] for exhibit in exhibits}


def _fields(row: Crop | Exhibit, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
