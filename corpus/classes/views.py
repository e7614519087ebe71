"""The teacher's pages: where to start, and the view for the projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.classes import gatherings, quizzes
from corpus.classes.guest_views import picture_in
from corpus.classes.plots import class_plot
from corpus.models import Collection, Gathering
from rex.lab.lessons import LESSONS
from rex.site.access import Level, reachable


def teach(request: HttpRequest) -> HttpResponse:
    classes = Gathering.objects.filter(questions=[]).values("collection")  # a page to a writer
    context = {
        "gatherings": reachable(
            Gathering.objects.select_related("collection").order_by("-pk"), Level.OWN
        ),
        "collections": reachable(Collection.objects.order_by("name")),
        "own_collections": reachable(
            Collection.objects.exclude(pk__in=classes).order_by("name"), Level.OWN
        ),
        "lessons": LESSONS,
        "text": gatherings.TEXT,
    }
    return render(request, "classes/teach.html", context)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    import segno

    gathering = get_object_or_404(Gathering.objects.select_related("collection"), pk=pk)
    context: dict[str, Any] = {"gathering": gathering, "collection": gathering.collection}
    if gathering.is_open:
        every = gatherings.links(request, gathering)
        link = next((own for own in every if own == request.GET.get("link")), every[0])
        context |= {
            "link": link,
            "links": every,
            "code": segno.make(link).svg_data_uri(scale=8, light="#fff"),
        }
    if gathering.questions:
        context["outcome"] = quizzes.outcome(gathering)
    else:
        documents = gathering.collection.documents.only("collection", "writer").order_by("-pk")
        context |= {"documents": documents, "plot": class_plot(gathering.collection)}
    return render(request, "classes/projector.html", context)


def picture(request: HttpRequest, pk: int, question: int, number: int) -> HttpResponse:
    return picture_in(get_object_or_404(Gathering, pk=pk), question, number)
