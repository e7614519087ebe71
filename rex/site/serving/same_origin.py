"""What keeps other sites in the same browser from reading this one."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden

View = Callable[[HttpRequest], HttpResponse]

IIIF_ENDINGS = ("/manifest.json", "/image.jpg")  # what a viewer on another site asks for


def same_origin_middleware(get_response: View) -> View:
    """Let another site link here, and nothing else: not even an image's size is given to it.

    The one exception is a IIIF viewer, which may load what is public.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # This raises for a foreign name that was pointed at this machine.
        if not _is_loaded_by_another_site(request):
            response = get_response(request)
            response["Cross-Origin-Resource-Policy"] = "same-origin"
            return response
        if settings.URL and request.method == "GET" and request.path.endswith(IIIF_ENDINGS):
            request.COOKIES = {}  # Without a session, it is given only what is public.
            response = get_response(request)
            response["Access-Control-Allow-Origin"] = "*"
            return response
        return HttpResponseForbidden("Rex answers only its own pages.")

    return middleware


def _is_loaded_by_another_site(request: HttpRequest) -> bool:
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return is_foreign and not is_link
