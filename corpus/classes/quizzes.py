"""A quiz from a labelled collection: its questions, Rex's answers, and how the class did.

A quiz is an `Activity` whose `text` is its kind, "hands" or "signatures". Each of its `questions`
is stored with these keys:

- `documents`: the ids of the known documents, and last that of the questioned one.
- `same`: whether the writer of the known documents wrote the questioned one.
- `rex_says`: Rex's answer to that, or None if it is undecided.
- `rex`: Rex's answer in words.
"""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import documents_at
from corpus.documents import originals
from corpus.models import Activity, Collection, Document
from rex.errors import InputError
from rex.signatures.file_labels import kind_named
from rex.signatures.verifier import Verifier
from rex.writers.comparison.comparer import Comparer
from rex.writers.comparison.methods import DEFAULT
from rex.writers.comparison.writing import measure_writing

MIN_QUESTIONS = 2
MAX_KNOWN_SIGNATURES = 3  # in one question
MAX_ANSWERS = 2000  # to one quiz, each from one person
MAX_POOL_SIZE = 5000  # documents that the questions are drawn from
MAX_STRANGERS = 200  # writers whose pages are set against those of the others
# By the kind of quiz: the words for the same writer, and for a different one.
CHOICES = {"hands": ("Same hand", "Different hands"), "signatures": ("Genuine", "Simulated")}
DECISION_MEANS_SAME = {"same": True, "genuine": True, "different": False, "simulated": False}

Question = dict[str, Any]


class Trial(NamedTuple):
    """The documents of one possible question."""

    known: list[Document]
    questioned: Document


def start_quiz(collection: Collection, kind: str, count: int) -> Activity:
    """Draw a closed quiz of up to `count` questions, each as likely to be of one writer as not."""
    writers = _draw_documents_by_writer(collection, kind)
    draw_trials = _hand_trials if kind == "hands" else _signature_trials
    questions: list[Question] = []
    for alternatives in list(draw_trials(writers)):
        if len(questions) == count:
            break
        if question := _make_question(kind, random.choice(alternatives)):
            questions.append(question)
    if len(questions) < MIN_QUESTIONS:
        if kind == "hands":
            raise InputError("A quiz on hands needs two labelled writers with two pages each.")
        raise InputError("A quiz on signatures needs the label kind, genuine or forged.")
    return Activity.objects.create(collection=collection, text=kind, questions=questions)


def valid_questions(quiz: Activity) -> list[Question]:
    """Return the questions that can be asked and marked, each with its `number` among them all.

    A question is void once a document of it is deleted, or turns out not to be natural writing.
    """
    ids = {pk for question in quiz.questions for pk in question["documents"]}
    documents = quiz.collection.documents.filter(pk__in=ids).only("collection", "metadata")
    usable_ids = {document.pk for document in documents if _is_usable(document, quiz.text)}
    return [
        question | {"number": number}
        for number, question in enumerate(quiz.questions)
        if usable_ids.issuperset(question["documents"])
    ]


def outcome(quiz: Activity) -> dict[str, Any]:
    """Count the people who got each question wrong, and give the rates of both kinds of error."""
    answer_sheets = list(quiz.answers.values_list("given", flat=True))
    questions = []
    for question in valid_questions(quiz):
        wrong_answer = not question["same"]
        wrong_count = sum(sheet[question["number"]] is wrong_answer for sheet in answer_sheets)
        right_words = _choice_in_words(quiz, question["same"])
        questions.append(question | {"answer": right_words, "wrong": wrong_count})

    errors = []
    for same in (True, False):
        asked = [question for question in questions if question["same"] == same]
        if asked:
            errors.append(_error_rates(quiz, same, asked, len(answer_sheets)))
    return {"people": len(answer_sheets), "questions": questions, "errors": errors}


def _error_rates(quiz: Activity, same: bool, asked: list[Question], people: int) -> dict[str, Any]:
    """Return how often the people and Rex erred on questions whose right answer is `same`."""
    wrong_answer = not same
    people_errors = sum(question["wrong"] for question in asked)
    rex_errors = sum(question["rex_says"] is wrong_answer for question in asked)
    right_words = _choice_in_words(quiz, same)
    wrong_words = _choice_in_words(quiz, wrong_answer)
    return {
        "what": f"{right_words}, taken for {wrong_words.lower()}",
        "count": len(asked),
        "people": people_errors / max(len(asked) * people, 1),
        "rex": rex_errors / len(asked),
        "undecided": sum(question["rex_says"] is None for question in asked),
    }


def _choice_in_words(quiz: Activity, same: bool) -> str:
    same_words, different_words = CHOICES[quiz.text]
    return same_words if same else different_words


def _writing_kind(document: Document) -> str | None:
    """Return whether a document is labelled as genuine, forged or disguised."""
    return kind_named(document.metadata.get("kind", ""))


def _is_usable(document: Document, quiz_kind: str) -> bool:
    """Tell whether a quiz of that kind may show a document.

    A quiz on hands takes only natural writing. A forgery is labelled with the writer whom it
    imitates, and is not in their hand.
    """
    return quiz_kind == "signatures" or _writing_kind(document) not in ("forged", "disguised")


def _draw_documents_by_writer(collection: Collection, kind: str) -> list[list[Document]]:
    """Return the usable documents of each writer. Writers and documents are in random order."""
    catalogue = catalogue_of(collection)
    writer_codes = catalogue.labels["writer"].codes
    is_labelled = writer_codes != 0
    is_measured = catalogue.values["slant"] > -90  # This is false for NaN.
    rows = np.flatnonzero(is_labelled & is_measured).tolist()
    # The pool is a run of rows in the order of writers, so that it keeps their pages together.
    rows.sort(key=lambda row: writer_codes[row])
    start = random.randrange(max(len(rows) - MAX_POOL_SIZE, 0) + 1)
    pool = documents_at(catalogue, rows[start : start + MAX_POOL_SIZE])

    by_writer: dict[str, list[Document]] = {}
    for document in random.sample(pool, len(pool)):
        if _is_usable(document, kind):
            by_writer.setdefault(document.writer, []).append(document)
    return list(by_writer.values())


def _hand_trials(writers: list[list[Document]]) -> Iterator[list[Trial]]:
    """Yield both ways to ask about one known page: with its writer's page, and with a stranger's.

    The writers take turns, and no page is known twice.
    """
    if len(writers) < 2:
        return
    most_pages = max(len(pages) for pages in writers)
    for turn in range(0, most_pages, 2):
        for pages in writers:
            if turn >= len(pages):
                continue
            known = pages[turn]
            same_hand = [
                page
                for page in pages[turn + 1 :]
                if page.sheet_key != known.sheet_key and page.digest != known.digest
            ]
            if not same_hand:
                continue
            strangers = [other for other in writers[:MAX_STRANGERS] if other is not pages]
            stranger_page = random.choice(random.choice(strangers))
            yield [Trial([known], same_hand[0]), Trial([known], stranger_page)]


def _signature_trials(writers: list[list[Document]]) -> Iterator[list[Trial]]:
    """Yield both ways to ask about known signatures: with a genuine one, and with a forgery.

    The writers take turns, and no signature is questioned twice.
    """
    materials = []
    for signatures in writers:
        genuine = [signature for signature in signatures if _writing_kind(signature) == "genuine"]
        forged = [signature for signature in signatures if _writing_kind(signature) == "forged"]
        known_count = min(MAX_KNOWN_SIGNATURES, len(genuine) - 1)  # One is left to be questioned.
        if known_count > 0:
            materials.append((genuine[:known_count], genuine[known_count:], forged))
    most_signatures = max((len(signatures) for signatures in writers), default=0)
    for turn in range(most_signatures):
        for known, genuine, forged in materials:
            if turn < min(len(genuine), len(forged)):
                yield [Trial(known, genuine[turn]), Trial(known, forged[turn])]


def _make_question(kind: str, trial: Trial) -> Question | None:
    """Have Rex answer a trial, and return it as it is stored, or None if Rex cannot examine it."""
    examine = _compare_hands if kind == "hands" else _verify_signature
    try:
        decision, words = examine(trial)
    except InputError:
        return None
    known, questioned = trial
    same = questioned.writer == known[0].writer
    if kind != "hands":
        same = same and _writing_kind(questioned) == "genuine"
    return {
        "documents": [document.pk for document in (*known, questioned)],
        "same": same,
        "rex_says": DECISION_MEANS_SAME.get(decision),
        "rex": words,
    }


def _compare_hands(trial: Trial) -> tuple[str, str]:
    known, questioned = (
        measure_writing(originals.page_of(document), document.box, DEFAULT, "")[0]
        for document in (trial.known[0], trial.questioned)
    )
    finding = Comparer([known]).compare(questioned)
    return finding.decision, finding.words


def _verify_signature(trial: Trial) -> tuple[str, str]:
    known = [originals.signature_of(document) for document in trial.known]
    questioned = originals.signature_of(trial.questioned)
    verdict = Verifier(known).verify(questioned)
    return verdict.decision, verdict.words
