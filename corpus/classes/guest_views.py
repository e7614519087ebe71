"""What the holder of a link can reach, while its class or quiz is open."""

import io
from contextlib import suppress
from typing import Any

from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from PIL import Image, ImageOps

from corpus.catalogue.percentiles import standings
from corpus.classes import activities, quizzes
from corpus.classes.plots import SHOWN, class_plot
from corpus.documents import deleting, originals
from corpus.models import Activity, Answers, Document
from corpus.pictures.pyramid import encoded
from corpus.pictures.samples import sample_of
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.api import on_disk

COOKIE = "rex_guest"  # A student who scans the code again finds their own page.


@csrf_exempt
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    activity = _open(token)
    if (earlier := _earlier(request, activity)) and activity.questions:
        return redirect(earlier)  # They have seen the answers.
    context: dict[str, Any] = {
        "activity": activity,
        "earlier": earlier,
        "choices": quizzes.CHOICES.get(activity.text),
        "questions": quizzes.sound_questions(activity),
    }
    if request.method == "POST":
        try:
            own = (_answers if activity.questions else _page)(request, activity)
            response = redirect("guest-own", token, key := Signer(salt=token).sign(str(own.pk)))
            response.set_cookie(
                COOKIE, key, activities.OPEN_FOR, path=request.path, httponly=True, samesite="Lax"
            )
            return response
        except InputError as error:
            context["problem"] = str(error)
    page = "quiz" if activity.questions else "upload"
    return render(
        request, f"corpus/classes/{page}.html", context, status=400 if "problem" in context else 200
    )


@csrf_exempt
@never_cache
def submission(request: HttpRequest, token: str, key: str) -> HttpResponse:
    """A student's place in the class, or their marks. Posting withdraws their page."""
    activity, pk = _open(token), _unsigned(token, key)
    if activity.questions:
        given = get_object_or_404(activity.answers, pk=pk).given
        found = quizzes.outcome(activity)
        for question in found["questions"]:
            question["right"] = given[question["number"]] == question["same"]
        right = sum(question["right"] for question in found["questions"])
        return render(
            request,
            "corpus/classes/marks.html",
            {"activity": activity, "outcome": found, "right": right},
        )
    document = get_object_or_404(activity.collection.documents, pk=pk)
    if request.method == "POST":
        deleting.delete_document(document)
        return redirect("guest", token)
    found = standings(document)
    context = {
        "activity": activity,
        "document": document,
        "others": activity.collection.documents.count() - 1,
        "standings": [
            (DESCRIPTORS[name], found[name]) for name in SHOWN if found[name].value is not None
        ],
        "plot": class_plot(activity.collection, document),
    }
    return render(request, "corpus/classes/place.html", context)


@never_cache
def own_picture(request: HttpRequest, token: str, key: str) -> HttpResponse:
    if (activity := _open(token)).questions:
        raise Http404
    document = get_object_or_404(activity.collection.documents, pk=_unsigned(token, key))
    return HttpResponse(sample_of(document), "image/jpeg")


@never_cache
def question_picture(request: HttpRequest, token: str, question: int, number: int) -> HttpResponse:
    return picture_in(_open(token), question, number)


def picture_in(quiz: Activity, question: int, number: int) -> HttpResponse:
    """In grey, so that the colour of the paper gives nothing away."""
    try:
        document = get_object_or_404(
            quiz.collection.documents, pk=quiz.questions[question]["documents"][number]
        )
    except IndexError as error:
        raise Http404 from error
    image = (
        originals.page_of(document).image
        if quiz.text == "signatures"
        else Image.open(io.BytesIO(sample_of(document)))
    )
    image.thumbnail((900, 600))
    return HttpResponse(*encoded(ImageOps.autocontrast(image.convert("L"), (0, 40))))


def ended(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "corpus/classes/ended.html", status=404)


def _open(token: str) -> Activity:
    return get_object_or_404(Activity.objects.open().select_related("collection"), token=token)


def _earlier(request: HttpRequest, activity: Activity) -> str:
    """The address of what this browser has handed in, if that is still there."""
    key, rows = (
        request.COOKIES.get(COOKIE, ""),
        activity.answers if activity.questions else activity.collection.documents,
    )
    with suppress(Http404):
        if rows.filter(pk=_unsigned(activity.token, key)).exists():
            return reverse("guest-own", args=[activity.token, key])
    return ""


def _unsigned(token: str, key: str) -> int:
    try:
        return int(Signer(salt=token).unsign(key))
    except BadSignature as error:
        raise Http404 from error


def _page(request: HttpRequest, activity: Activity) -> Document:
    if not (photo := request.FILES.get("photo")):
        raise InputError("Choose a photo of your page.")
    with on_disk(photo) as path:
        return activities.take_in(activity, request.POST.get("pseudonym", ""), path)


def _answers(request: HttpRequest, quiz: Activity) -> Answers:
    given: list[bool | None] = [None] * len(quiz.questions)
    if not (questions := quizzes.sound_questions(quiz)):
        raise InputError("This quiz has no questions left.")
    for number in (question["number"] for question in questions):
        if (choice := request.POST.get(str(number))) not in ("yes", "no"):
            raise InputError("Answer every question.")
        given[number] = choice == "yes"
    if quiz.answers.count() >= quizzes.MAX_ANSWERS:
        raise InputError("This quiz is full.")
    return Answers.objects.create(quiz=quiz, given=given)
