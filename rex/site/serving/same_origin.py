"""What keeps other sites in the same browser from reading this one."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden

View = Callable[[HttpRequest], HttpResponse]

IIIF = ("/manifest.json", "/image.jpg")  # what a viewer on another site asks for


def same_origin_middleware(view: View) -> View:
    """Another site may link here, and nothing else: not even an image's size is given to it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # raises for a foreign name that was pointed at this machine
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if (
            foreign
            and not link
            and settings.URL
            and request.method == "GET"
            and request.path.endswith(IIIF)
        ):
            request.COOKIES = {}  # As nobody, it is given only what is public.
            response = view(request)
            response["Access-Control-Allow-Origin"] = "*"
            return response
        if foreign and not link:
            return HttpResponseForbidden("Rex answers only its own pages.")
        response = view(request)
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        return response

    return middleware
