"""The teacher's pages: where to start, and the view for the projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.classes import activities, quizzes
from corpus.classes.guest_views import serve_quiz_picture
from corpus.classes.plots import class_plot
from corpus.models import Activity, Collection
from rex.lab.lessons import LESSONS
from rex.site.accounts.access import Level, reachable

QR_MODULE_SIZE = 8  # px for each square of the code


def teach(request: HttpRequest) -> HttpResponse:
    """List the lessons and the teacher's activities, with the forms that start another."""
    newest_first = Activity.objects.select_related("collection").order_by("-pk")
    # A class's collection has only one page to a writer, so no quiz can be drawn from it.
    class_collections = Activity.objects.filter(questions=[]).values("collection")
    quiz_sources = Collection.objects.exclude(pk__in=class_collections).order_by("name")
    context = {
        "activities": reachable(newest_first, Level.OWN),
        "collections": reachable(Collection.objects.order_by("name")),
        "own_collections": reachable(quiz_sources, Level.OWN),
        "lessons": LESSONS,
        "text": activities.DEFAULT_TEXT,
    }
    return render(request, "corpus/classes/teach.html", context)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    """Show an activity's link as a QR code, and what the students have handed in so far."""
    import segno

    activity = get_object_or_404(Activity.objects.select_related("collection"), pk=pk)
    context: dict[str, Any] = {"activity": activity, "collection": activity.collection}
    if activity.is_open:
        links = activities.links(request, activity)
        link = request.GET.get("link", "")
        if link not in links:
            link = links[0]
        qr_code = segno.make(link).svg_data_uri(scale=QR_MODULE_SIZE, light="#fff")
        context |= {"link": link, "links": links, "code": qr_code}
    if activity.questions:
        context["outcome"] = quizzes.outcome(activity)
    else:
        documents = activity.collection.documents.only("collection", "writer").order_by("-pk")
        context |= {"documents": documents, "plot": class_plot(activity.collection)}
    return render(request, "corpus/classes/projector.html", context)


def picture(request: HttpRequest, pk: int, question: int, number: int) -> HttpResponse:
    """Serve the teacher a picture of a quiz, whether it is open or not."""
    return serve_quiz_picture(get_object_or_404(Activity, pk=pk), question, number)
