"""Who may use each address of collections and classes.

Each rule is paired with the names of the URLs that it covers, separated by spaces. A test fails
if a URL is missing here.
"""

from corpus.models import Activity, Collection, Document, Edit, Import
from rex.site.accounts.access import Level
from rex.site.accounts.authorization import Rule

RULES = [
    # A guest needs no account: the secret in the link admits them.
    (
        Rule(anonymous="GET HEAD POST", needs_token=False),
        "guest guest-picture guest-own guest-page",
    ),
    # This view checks access to the document of each of the plate's cells itself.
    (Rule(anonymous="GET HEAD POST"), "api-plate"),
    (Rule(), "home descriptors example lab lesson api-descriptors api-lab api-collection-list"),
    (
        Rule(anonymous=""),
        "teach api-describe api-import-list api-import-demo api-import-iiif api-import-uploads "
        "api-activity-list api-activity-quiz",
    ),
    (
        Rule(Collection),
        "browse population hands changes table draw compare manifest api-hands api-sort "
        "api-misfits api-edits api-changes api-asked api-compared api-dismissal "
        "api-collection-documents api-collection-export api-collection-labels "
        "api-collection-population",
    ),
    # A POST to these only searches, so whoever may view the collection may send one.
    (
        Rule(Collection, change=Level.VIEW, anonymous="GET HEAD POST"),
        "similar api-similar api-drawn",
    ),
    (Rule(Collection, get=Level.EDIT), "manage"),
    (Rule(Collection, change=Level.OWN), "api-collection-detail"),
    (Rule(Collection, get=Level.OWN, change=Level.OWN), "share-collection"),
    (Rule(Collection, change=Level.VIEW, anonymous=""), "leave-collection"),
    (
        Rule(Document),
        "document lines plate image preview sample original sheet contour tile "
        "api-document-detail api-preparing-adjust api-preparing-changes api-preparing-region "
        "api-preparing-regions api-preparing-split api-preparing-dismissal",
    ),
    (Rule(Document, get=Level.EDIT), "prepare"),
    (Rule(Import, get=Level.EDIT), "import api-import-detail"),
    (Rule(Edit), "api-edit-detail"),
    (
        Rule(Activity, get=Level.OWN, change=Level.OWN),
        "activity quiz-picture api-activity-detail",
    ),
]
