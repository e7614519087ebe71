"""Who may use each address of runs and cases. A test fails if one is missing here."""

from corpus.models import Collection, Suggestion
from rex.site.accounts.access import Level
from rex.site.accounts.authorization import Rule
from verification.models import Case, Crop, Examination, Exhibit, Result, Run, SignatureEvaluation

# Each rule is paired with the names of the addresses that it guards.
RULES = [
    (
        Rule(anonymous=""),
        "cases validation api-identification-list api-evaluation-list api-validation-list "
        "api-case-list api-case-take-in api-signature-evaluation-list",
    ),
    (Rule(Collection), "identify evaluate validate"),
    (
        Rule(Run),
        "api-identification-detail api-identification-suggestions api-evaluation-detail "
        "api-validation-detail api-validation-report",
    ),
    (Rule(Suggestion), "api-suggestion-answer"),
    (
        Rule(SignatureEvaluation),
        "signature-evaluation api-signature-evaluation-detail api-signature-evaluation-report",
    ),
    (
        Rule(Case),
        "case chart log case-file api-case-archive api-case-compare api-case-exhibits "
        "api-case-log api-case-verify",
    ),
    (Rule(Case, delete=Level.OWN), "api-case-detail"),
    (Rule(Case, get=Level.OWN, change=Level.OWN), "share-case"),
    (Rule(Case, change=Level.VIEW), "leave-case"),
    (Rule(Exhibit, get=Level.EDIT), "boxing"),
    (
        Rule(Exhibit),
        "exhibit-ink exhibit-original api-exhibit-detail api-exhibit-box api-exhibit-crops "
        "api-exhibit-elsewhere",
    ),
    (Rule(Examination), "api-examination-detail api-examination-report"),
    (Rule(Result), "result"),
    (Rule(Crop), "crop api-crop-detail"),
]
