"""The part of the manual that explains each page, by the name of its address."""

TOPICS = {
    "identify": "writers#identify",
    "evaluate": "writers#evaluate",
    "cases": "cases",
    "case": "cases",
    "boxing": "cases",
    "chart": "cases",
    "log": "cases",
    "result": "likelihood-ratios",
    "validation": "cases#validation",
    "validate": "cases#validation",
    "signature-evaluation": "cases#validation",
    "share-case": "deployment#accounts",
    "leave-case": "deployment#accounts",
}
