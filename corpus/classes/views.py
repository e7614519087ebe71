"""The teacher's pages: where to start, and the view for the projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.classes import activities, quizzes
from corpus.classes.guest_views import picture_in
from corpus.classes.plots import class_plot
from corpus.models import Activity, Collection
from rex.lab.lessons import LESSONS
from rex.site.accounts.access import Level, reachable


def teach(request: HttpRequest) -> HttpResponse:
    classes = Activity.objects.filter(questions=[]).values("collection")  # a page to a writer
    context = {
        "activities": reachable(
            Activity.objects.select_related("collection").order_by("-pk"), Level.OWN
        ),
        "collections": reachable(Collection.objects.order_by("name")),
        "own_collections": reachable(
            Collection.objects.exclude(pk__in=classes).order_by("name"), Level.OWN
        ),
        "lessons": LESSONS,
        "text": activities.TEXT,
    }
    return render(request, "corpus/classes/teach.html", context)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    import segno

    activity = get_object_or_404(Activity.objects.select_related("collection"), pk=pk)
    context: dict[str, Any] = {"activity": activity, "collection": activity.collection}
    if activity.is_open:
        every = activities.links(request, activity)
        link = next((own for own in every if own == request.GET.get("link")), every[0])
        context |= {
            "link": link,
            "links": every,
            "code": segno.make(link).svg_data_uri(scale=8, light="#fff"),
        }
    if activity.questions:
        context["outcome"] = quizzes.outcome(activity)
    else:
        documents = activity.collection.documents.only("collection", "writer").order_by("-pk")
        context |= {"documents": documents, "plot": class_plot(activity.collection)}
    return render(request, "corpus/classes/projector.html", context)


def picture(request: HttpRequest, pk: int, question: int, number: int) -> HttpResponse:
    return picture_in(get_object_or_404(Activity, pk=pk), question, number)
