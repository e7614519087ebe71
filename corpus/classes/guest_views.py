"""What the holder of a link can reach, while its class or quiz is open.

The link holds the activity's `token`. What a student hands in is reached by its `key`, which is
its id signed with that token, so that nobody can guess the address of another's.
"""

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
from corpus.classes.plots import class_plot
from corpus.documents import deleting, originals
from corpus.models import Activity, Answers, Document
from corpus.pictures.pyramid import encode_for_browser
from corpus.pictures.samples import sample_of
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.api import on_disk

COOKIE = "rex_guest"  # It holds the key, so a student who scans the code again finds their page.
STUDENT_DESCRIPTORS = (
    "slant",
    "roundness",
    "density",
    "connectedness",
    "slant_regularity",
    "word_spacing",
)
MAX_QUIZ_PICTURE_SIZE = (900, 600)  # px
CONTRAST_CUTOFF = (0, 40)  # per cent of the pixels that become black, and that become white


@csrf_exempt
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    """Show the form for a photo or for a quiz's answers, and take in what is posted."""
    activity = _get_open_activity(token)
    earlier_address = _earlier_submission_address(request, activity)
    if earlier_address and activity.questions:
        return redirect(earlier_address)  # They have seen the answers.
    context: dict[str, Any] = {
        "activity": activity,
        "earlier": earlier_address,
        "choices": quizzes.CHOICES.get(activity.text),
        "questions": quizzes.valid_questions(activity),
    }
    status = 200
    if request.method == "POST":
        try:
            return _hand_in(request, activity)
        except InputError as error:
            context["problem"] = str(error)
            status = 400
    template = "corpus/classes/quiz.html" if activity.questions else "corpus/classes/upload.html"
    return render(request, template, context, status=status)


@csrf_exempt
@never_cache
def submission(request: HttpRequest, token: str, key: str) -> HttpResponse:
    """Show a student their marks, or their place in the class. Posting withdraws their page."""
    activity = _get_open_activity(token)
    pk = _id_in_key(token, key)
    if activity.questions:
        return _show_marks(request, activity, get_object_or_404(activity.answers, pk=pk))
    document = get_object_or_404(activity.collection.documents, pk=pk)
    if request.method == "POST":
        deleting.delete_document(document)
        return redirect("guest", token)
    return _show_place(request, activity, document)


@never_cache
def submitted_picture(request: HttpRequest, token: str, key: str) -> HttpResponse:
    """Serve a student the sample of their page."""
    activity = _get_open_activity(token)
    if activity.questions:
        raise Http404
    document = get_object_or_404(activity.collection.documents, pk=_id_in_key(token, key))
    return HttpResponse(sample_of(document), "image/jpeg")


@never_cache
def question_picture(request: HttpRequest, token: str, question: int, number: int) -> HttpResponse:
    return serve_quiz_picture(_get_open_activity(token), question, number)


def serve_quiz_picture(quiz: Activity, question: int, number: int) -> HttpResponse:
    """Serve a document of a question in grey, so that the paper's colour gives nothing away."""
    try:
        pk = quiz.questions[question]["documents"][number]
    except IndexError as error:
        raise Http404 from error
    document = get_object_or_404(quiz.collection.documents, pk=pk)
    if quiz.text == "signatures":
        image = originals.page_of(document).image
    else:
        image = Image.open(io.BytesIO(sample_of(document)))
    image.thumbnail(MAX_QUIZ_PICTURE_SIZE)
    grey_image = ImageOps.autocontrast(image.convert("L"), CONTRAST_CUTOFF)
    return HttpResponse(*encode_for_browser(grey_image))


def ended(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer a guest whose address leads nowhere, which usually means that the class has ended."""
    return render(request, "corpus/classes/ended.html", status=404)


def _get_open_activity(token: str) -> Activity:
    return get_object_or_404(Activity.objects.open().select_related("collection"), token=token)


def _id_in_key(token: str, key: str) -> int:
    try:
        return int(Signer(salt=token).unsign(key))
    except BadSignature as error:
        raise Http404 from error


def _earlier_submission_address(request: HttpRequest, activity: Activity) -> str:
    """Return the address of what this browser has handed in, or "" if nothing is there."""
    key = request.COOKIES.get(COOKIE, "")
    submissions = activity.answers if activity.questions else activity.collection.documents
    with suppress(Http404):
        if submissions.filter(pk=_id_in_key(activity.token, key)).exists():
            return reverse("guest-own", args=[activity.token, key])
    return ""


def _hand_in(request: HttpRequest, activity: Activity) -> HttpResponse:
    """Save the posted answers or photo, and send the student to their result."""
    if activity.questions:
        pk = _save_answers(request, activity).pk
    else:
        pk = _save_photo(request, activity).pk
    key = Signer(salt=activity.token).sign(str(pk))
    response = redirect("guest-own", activity.token, key)
    response.set_cookie(
        COOKIE, key, activities.OPEN_DURATION, path=request.path, httponly=True, samesite="Lax"
    )
    return response


def _save_photo(request: HttpRequest, activity: Activity) -> Document:
    photo = request.FILES.get("photo")
    if not photo:
        raise InputError("Choose a photo of your page.")
    with on_disk(photo) as path:
        return activities.add_photo(activity, request.POST.get("pseudonym", ""), path)


def _save_answers(request: HttpRequest, quiz: Activity) -> Answers:
    questions = quizzes.valid_questions(quiz)
    if not questions:
        raise InputError("This quiz has no questions left.")
    says_same: list[bool | None] = [None] * len(quiz.questions)  # A void question keeps its None.
    for question in questions:
        choice = request.POST.get(str(question["number"]))
        if choice not in ("yes", "no"):
            raise InputError("Answer every question.")
        says_same[question["number"]] = choice == "yes"
    if quiz.answers.count() >= quizzes.MAX_ANSWERS:
        raise InputError("This quiz is full.")
    return Answers.objects.create(quiz=quiz, given=says_same)


def _show_marks(request: HttpRequest, quiz: Activity, answers: Answers) -> HttpResponse:
    outcome = quizzes.outcome(quiz)
    for question in outcome["questions"]:
        question["right"] = answers.given[question["number"]] == question["same"]
    right_count = sum(question["right"] for question in outcome["questions"])
    context = {"activity": quiz, "outcome": outcome, "right": right_count}
    return render(request, "corpus/classes/marks.html", context)


def _show_place(request: HttpRequest, activity: Activity, document: Document) -> HttpResponse:
    by_descriptor = standings(document)
    measured = [name for name in STUDENT_DESCRIPTORS if by_descriptor[name].value is not None]
    context = {
        "activity": activity,
        "document": document,
        "others": activity.collection.documents.count() - 1,
        "standings": [(DESCRIPTORS[name], by_descriptor[name]) for name in measured],
        "plot": class_plot(activity.collection, document),
    }
    return render(request, "corpus/classes/place.html", context)
