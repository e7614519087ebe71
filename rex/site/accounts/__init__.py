"""Invitations, logins, tokens and sharing, on Django's own accounts."""
