"""Django's test client as the browser of the person who started Rex."""

from django.conf import settings


def admitted(client):
    client.get("/", {"token": settings.ACCESS_TOKEN})
    return client
