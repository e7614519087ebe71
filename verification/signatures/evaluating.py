"""The job that evaluates methods on a labelled set of signatures."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction

from corpus.importing.staging import Staging
from corpus.models import Collection
from rex.errors import InputError
from rex.evidence.validation import validate_groups
from rex.signatures import evaluation
from rex.signatures.evaluation import Sample
from rex.signatures.methods import DEFAULT, LABELS, PUBLISHED, check_method
from rex.site.background import jobs
from rex.site.models import Job
from verification.cases.examining import versions
from verification.models import SignatureEvaluation
from verification.signatures.sets import samples_of


@transaction.atomic
def start(
    title: str,
    source: Path | Collection | None,
    staging: Staging,
    methods: list[str],
    studies: bool,
) -> SignatureEvaluation:
    """`all` among the methods stands for every one that suits the set."""
    for method in set(methods) - {"all"}:
        check_method(method)
    if not source and not staging.uploads():
        raise InputError("There are no files to evaluate on. Choose a folder or a ZIP.")
    return SignatureEvaluation.objects.create(
        job=Job.objects.create(kind="evaluate-signatures", title=f"Evaluation on {title}"),
        source=os.fsencode(source.absolute()) if isinstance(source, Path) else b"",
        collection=source if isinstance(source, Collection) else None,
        staging=staging.key,
        methods=methods or [DEFAULT],
        studies=studies,
    )


def run(job: Job) -> str:
    own = job.signature_evaluation
    job.afterwards.append(Staging(own.staging).clear)
    samples = samples_of(own)
    usable = [
        name for name in LABELS if name == DEFAULT or PUBLISHED[name].kind == samples[0].read().kind
    ]
    methods, own.results = usable if "all" in own.methods else own.methods, []
    passes = 1 + own.studies * (len(evaluation.STUDIED_COUNTS) + evaluation.CHOICES)
    jobs.report(job, "Comparing", 0, len(methods) * passes * len(evaluation.trials(samples)))
    for method in methods:
        own.results.append(_result(job, samples, method, own.studies))
        own.save(update_fields=["results"])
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
        "versions": versions(),
        "figures": evaluation.figures(found),
        "time": evaluation.over_time(found),
    }
    groups = {f"{evaluation.KNOWN} known": evaluation.as_trials(found)}
    if not studies:
        return result | {"validation": validate_groups(groups)}
    fewest, usual = (
        1 if method == DEFAULT else PUBLISHED[method].min_known,
        evaluation.skilled_eer(found),
    )
    counts = [own for own in evaluation.STUDIED_COUNTS if own >= fewest]
    fewer = {count: outcomes(count) for count in counts}
    by_count = [[count, evaluation.skilled_eer(own)] for count, own in fewer.items()]
    groups = {f"{count} known": evaluation.as_trials(own) for count, own in fewer.items()} | groups
    result["validation"] = validate_groups(groups)
    choices = [
        evaluation.skilled_eer(outcomes(draw=1 + draw)) for draw in range(evaluation.CHOICES)
    ]
    return result | {"counts": [*by_count, [evaluation.KNOWN, usual]], "choices": [usual, *choices]}
