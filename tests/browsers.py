"""Django's test client as the browser of the person who started Rex."""

from django.conf import settings


def admitted(client):
    """Give a client the access token's cookie, and return the client."""
    client.get("/", {"token": settings.ACCESS_TOKEN})
    return client
