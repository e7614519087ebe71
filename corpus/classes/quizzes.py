"""A quiz from a labelled collection: its questions, Rex's answers, and how the class did."""

import random
from collections.abc import Iterator
from itertools import islice
from typing import Any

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

KNOWN_SIGNATURES = 3
MAX_ANSWERS = 2000
MAX_DRAWN_FROM = 5000  # documents
CHOICES = {"hands": ("Same hand", "Different hands"), "signatures": ("Genuine", "Simulated")}

Pair = tuple[list[Document], Document]


def start_quiz(collection: Collection, kind: str, count: int) -> Activity:
    """Each question is as likely to be of one writer as not."""
    catalogue = catalogue_of(collection)
    rows = (
        (catalogue.labels["writer"].codes * (catalogue.values["slant"] > -90)).nonzero()[0].tolist()
    )
    rows.sort(key=lambda row: catalogue.labels["writer"].codes[row])
    start = random.randrange(max(len(rows) - MAX_DRAWN_FROM, 0) + 1)
    by_writer: dict[str, list[Document]] = {}
    for document in random.sample(
        drawn := documents_at(catalogue, rows[start : start + MAX_DRAWN_FROM]), len(drawn)
    ):
        if kind == "signatures" or _is_natural(document):
            by_writer.setdefault(document.writer, []).append(document)
    pairs = list((_hands if kind == "hands" else _signatures)(list(by_writer.values())))
    questions = list(
        islice(filter(None, (_question(kind, *random.choice(own)) for own in pairs)), count)
    )
    if len(questions) < 2:
        raise InputError(
            "A quiz on hands needs two labelled writers with two pages each."
            if kind == "hands"
            else "A quiz on signatures needs the label kind, genuine or forged."
        )
    return Activity.objects.create(collection=collection, text=kind, questions=questions)


def sound_questions(quiz: Activity) -> list[dict[str, Any]]:
    """Those that can be asked and marked, each with its `number` among all that were drawn.

    A question is void once a document of it is deleted, or turns out not to be natural writing.
    """
    ids = {pk for question in quiz.questions for pk in question["documents"]}
    documents = quiz.collection.documents.filter(pk__in=ids).only("collection", "metadata")
    usable = {
        document.pk for document in documents if quiz.text == "signatures" or _is_natural(document)
    }
    return [
        question | {"number": number}
        for number, question in enumerate(quiz.questions)
        if usable.issuperset(question["documents"])
    ]


def outcome(quiz: Activity) -> dict[str, Any]:
    """Each question with the share who got it wrong, and the rates of both kinds of error."""
    given, choices = list(quiz.answers.values_list("given", flat=True)), CHOICES[quiz.text]
    questions: list[dict[str, Any]] = [
        own
        | {
            "answer": choices[not own["same"]],
            "wrong": sum(one[own["number"]] is (not own["same"]) for one in given),
        }
        for own in sound_questions(quiz)
    ]
    errors = [
        {
            "what": f"{choices[not same]}, taken for {choices[same].lower()}",
            "count": len(asked),
            "people": sum(own["wrong"] for own in asked) / max(len(asked) * len(given), 1),
            "rex": sum(own["rex_says"] is (not same) for own in asked) / len(asked),
            "undecided": sum(own["rex_says"] is None for own in asked),
        }
        for same in (True, False)
        if (asked := [own for own in questions if own["same"] == same])
    ]
    return {"people": len(given), "questions": questions, "errors": errors}


def _is_natural(document: Document) -> bool:
    """A forgery is labelled with the writer whom it imitates, and is not in their hand."""
    return kind_named(document.metadata.get("kind", "")) not in ("forged", "disguised")


def _hands(writers: list[list[Document]]) -> Iterator[list[Pair]]:
    """Both ways to ask about one known page. No page is known twice."""
    for turn in range(0, max(map(len, writers), default=0), 2):
        for own in writers if len(writers) > 1 else []:
            others = [
                one
                for one in own[turn + 1 :]
                if one.sheet_key != own[turn].sheet_key and one.digest != own[turn].digest
            ]
            if others:
                stranger = random.choice(
                    random.choice([one for one in writers[:200] if one is not own])
                )
                yield [([own[turn]], others[0]), ([own[turn]], stranger)]


def _signatures(writers: list[list[Document]]) -> Iterator[list[Pair]]:
    sorted_out = [
        [
            [one for one in own if kind_named(one.metadata.get("kind", "")) == kind]
            for kind in ("genuine", "forged")
        ]
        for own in writers
    ]
    for turn in range(max(map(len, writers), default=0)):
        for genuine, forged in sorted_out:
            known = genuine[: min(KNOWN_SIGNATURES, len(genuine) - 1)]
            if known and turn < min(len(genuine) - len(known), len(forged)):
                yield [(known, genuine[len(known) + turn]), (known, forged[turn])]


def _question(kind: str, known: list[Document], asked: Document) -> dict[str, Any] | None:
    try:
        if kind == "hands":
            one, other = (
                measure_writing(originals.page_of(own), own.box, DEFAULT, "")[0]
                for own in (known[0], asked)
            )
            found: Any = Comparer([one]).compare(other)
        else:
            *theirs, mine = map(originals.signature_of, (*known, asked))
            found = Verifier(theirs).verify(mine)
    except InputError:
        return None
    return {
        "documents": [own.pk for own in (*known, asked)],
        "same": asked.writer == known[0].writer
        and (kind == "hands" or kind_named(asked.metadata["kind"]) == "genuine"),
        "rex_says": {"same": True, "genuine": True, "different": False, "simulated": False}.get(
            found.decision
        ),
        "rex": found.words,
    }
