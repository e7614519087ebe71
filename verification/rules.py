"""Who may use each address, once there are accounts. A test fails if one is missing here."""

from corpus.models import Collection, Document, Edit, Gathering, Import, Suggestion
from rex.site.access import Level
from rex.site.gate import Rule
from rex.site.models import Job
from verification.models import Case, Crop, Examination, Exhibit, Result, Run, SignatureEvaluation

_TABLE = {
    # A guest's link, or an invitation's, is its own key.
    Rule(anonymous="GET HEAD POST", needs_token=False): "invitation guest guest-picture guest-own "
    "guest-page",
    Rule(needs_token=False): "health icon",
    Rule(anonymous="GET HEAD POST"): "login logout api-plate",  # A plate checks each of its cells.
    Rule(): "home descriptors example lab lesson api schema api-descriptors api-lab "
    "api-collection-list",
    Rule(anonymous=""): "account cases validation teach api-describe api-import-list "
    "api-import-demo api-import-iiif api-import-uploads api-gathering-list api-gathering-quiz "
    "api-identification-list api-evaluation-list api-validation-list api-case-list "
    "api-case-take-in api-signature-evaluation-list api-job-list",
    Rule(Collection): "browse population hands changes table draw compare identify evaluate "
    "validate manifest api-hands api-sort api-misfits api-edits api-changes api-asked api-compared "
    "api-dismissal "
    "api-collection-documents api-collection-export api-collection-labels "
    "api-collection-population",
    # Posting to these only searches.
    Rule(Collection, change=Level.VIEW, anonymous="GET HEAD POST"): "similar api-similar api-drawn",
    Rule(Collection, get=Level.EDIT): "manage",
    Rule(Collection, change=Level.OWN): "api-collection-detail",
    Rule(Collection, Level.OWN, Level.OWN): "share-collection",
    Rule(Collection, change=Level.VIEW, anonymous=""): "leave-collection",
    Rule(Document): "document lines plate image preview sample original sheet contour tile "
    "api-document-detail api-preparing-adjust api-preparing-changes api-preparing-region "
    "api-preparing-regions api-preparing-split api-preparing-dismissal",
    Rule(Document, get=Level.EDIT): "prepare",
    Rule(Import, get=Level.EDIT): "import api-import-detail",
    Rule(Edit): "api-edit-detail",
    Rule(Gathering, Level.OWN, Level.OWN): "gathering quiz-picture api-gathering-detail",
    Rule(Run): "api-identification-detail api-identification-suggestions api-evaluation-detail "
    "api-validation-detail api-validation-report",
    Rule(Suggestion): "api-suggestion-answer",
    Rule(Job): "api-job-detail api-job-cancel",
    Rule(SignatureEvaluation): "signature-evaluation api-signature-evaluation-detail "
    "api-signature-evaluation-report",
    Rule(Case): "case chart log case-file api-case-archive api-case-compare api-case-exhibits "
    "api-case-log api-case-verify",
    Rule(Case, delete=Level.OWN): "api-case-detail",
    Rule(Case, Level.OWN, Level.OWN): "share-case",
    Rule(Case, change=Level.VIEW): "leave-case",
    Rule(Exhibit, get=Level.EDIT): "boxing",
    Rule(Exhibit): "exhibit-ink exhibit-original api-exhibit-detail api-exhibit-box "
    "api-exhibit-crops api-exhibit-elsewhere",
    Rule(Examination): "api-examination-detail api-examination-report",
    Rule(Result): "result",
    Rule(Crop): "crop api-crop-detail",
}
RULES = {name: rule for rule, names in _TABLE.items() for name in names.split()}
