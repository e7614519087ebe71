"""The job that evaluates methods on a labelled set of signatures."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from django.db import transaction

from corpus.catalogue import reading_order
from corpus.importing.listing import gather, is_note, tables_among
from corpus.importing.sources import Source
from corpus.importing.staging import Staging
from corpus.labels.matching import match
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.signatures import evaluation
from rex.signatures.evaluation import Sample
from rex.signatures.layouts import KINDS, Origin, origin_of
from rex.signatures.methods import DEFAULT, LABELS, PUBLISHED, check_method
from rex.signatures.signature import read_signature
from rex.site import jobs
from rex.site.models import Job
from verification.models import SignatureEvaluation

SYNONYMS = {"reference": "genuine", "forgery": "forged", "simulated": "forged", "skilled": "forged"}


@transaction.atomic
def start(
    title: str, source: Path | None, staging: Staging, methods: list[str], studies: bool
) -> SignatureEvaluation:
    """`all` among the methods stands for every one that suits the set."""
    for method in set(methods) - {"all"}:
        check_method(method)
    if not source and not staging.uploads():
        raise InputError("There are no files to evaluate on. Choose a folder or a ZIP.")
    return SignatureEvaluation.objects.create(
        job=Job.objects.create(kind="evaluate-signatures", title=f"Evaluation on {title}"),
        source=os.fsencode(source.absolute()) if source else b"",
        staging=staging.key,
        methods=methods or [DEFAULT],
        studies=studies,
    )


def run(job: Job) -> str:
    own = job.signature_evaluation
    try:
        samples = _samples(own)
        usable = [
            name
            for name in LABELS
            if name == DEFAULT or PUBLISHED[name].kind == samples[0].read().kind
        ]
        methods, own.results = usable if "all" in own.methods else own.methods, []
        passes = 1 + own.studies * (len(evaluation.STUDIED_COUNTS) + evaluation.CHOICES)
        jobs.report(job, "Comparing", 0, len(methods) * passes * len(evaluation.trials(samples)))
        for method in methods:
            own.results.append(_result(job, samples, method, own.studies))
            own.save(update_fields=["results"])
    finally:
        Staging(own.staging).clear()
    return f"Used {len(samples):,} signatures, and skipped {len(own.skipped):,} files."


def _result(job: Job, samples: list[Sample], method: str, studies: bool) -> dict[str, Any]:
    def outcomes(count: int = evaluation.KNOWN, draw: int = 0) -> np.ndarray:
        found = []
        for own in evaluation.outcomes(evaluation.trials(samples, count, draw), method):
            found.append(own)
            jobs.report(job, "Comparing", job.done + 1)
            jobs.stop_if_cancelled(job)
        return np.concatenate(found)

    found = outcomes()
    result = {
        "method": method,
        "figures": evaluation.figures(found),
        "time": evaluation.over_time(found),
    }
    if not studies:
        return result
    fewest, usual = (
        1 if method == DEFAULT else PUBLISHED[method].fewest,
        evaluation.skilled_eer(found),
    )
    counts = [own for own in evaluation.STUDIED_COUNTS if own >= fewest]
    by_count = [[count, evaluation.skilled_eer(outcomes(count))] for count in counts]
    choices = [
        evaluation.skilled_eer(outcomes(draw=1 + draw)) for draw in range(evaluation.CHOICES)
    ]
    return result | {"counts": [*by_count, [evaluation.KNOWN, usual]], "choices": [usual, *choices]}


def _samples(own: SignatureEvaluation) -> list[Sample]:
    sources = gather(own.job, bytes(own.source), Staging(own.staging))
    sources.sort(key=lambda source: reading_order(source.name))
    labels, own.skipped = tables_among(sources, alone=False)
    rows = match(labels, {source.name: "" for source in sources})
    own.skipped += rows.complaints

    def origins() -> Iterator[tuple[Source, Origin]]:
        for source in sources:
            fields = {
                key: value for row in rows.by_file[source.name] for key, value in row.fields.items()
            }
            kind = SYNONYMS.get(typed := fields.get("kind", "").lower(), typed)
            if "writer" in fields and kind in KINDS:
                yield source, Origin(fields["writer"], kind, fields.get("session", ""))
            elif origin := origin_of(source.name):
                yield source, origin
            elif not is_note(source):
                own.skipped.append(
                    f"{source.name}: {source.fault or 'its writer and kind are not known'}"
                )

    def checked(pair: tuple[Source, Origin]) -> tuple[str, Sample, str] | str:
        sample = Sample(pair[1], partial(read_signature, pair[0].path, name=pair[0].name))
        try:
            return sample.read().kind, sample, pair[0].name
        except InputError as cause:
            return str(cause)

    samples = []
    for count, found in enumerate(in_parallel(checked, list(origins()))):
        if count % 100 == 0:
            jobs.report(own.job, f"Checking the files ({count:,} so far)")
            jobs.stop_if_cancelled(own.job)
        if isinstance(found, str):
            own.skipped.append(found)
        else:
            samples.append(found)
    usual = mode([kind for kind, _, _ in samples] or [""])
    own.skipped += [
        f"{name}: it is not a {usual} like the rest" for kind, _, name in samples if kind != usual
    ]
    own.save(update_fields=["skipped"])
    if not samples:
        raise InputError("No signatures were found. Add a table of file, writer and kind.")
    return [sample for kind, sample, _ in samples if kind == usual]
