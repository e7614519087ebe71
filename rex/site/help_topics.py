"""The part of the manual that explains each page, by the name of its address."""

TOPICS = {
    "login": "deployment#accounts",
    "invitation": "deployment#accounts",
    "account": "deployment#accounts",
}
