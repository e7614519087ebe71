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
from verification.models import SignatureEvaluation
from verification.signatures.sets import load_samples
from verification.versions import current_versions


@transaction.atomic
def start(
    title: str,
    source: Path | Collection | None,
    staging: Staging,
    methods: list[str],
    studies: bool,
) -> SignatureEvaluation:
    """Queue an evaluation on a path, on a collection, or else on the uploads in `staging`.

    `all` among the methods stands for every one that suits the set. `studies` repeats the test
    with fewer known signatures, and with other choices of them.
    """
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
    """Evaluate each method in turn, and store its result as soon as it is ready."""
    task = job.signature_evaluation
    job.afterwards.append(Staging(task.staging).clear)
    samples = load_samples(task)
    methods = _suitable_methods(samples) if "all" in task.methods else task.methods

    passes_per_method = 1
    if task.studies:
        passes_per_method += len(evaluation.STUDIED_COUNTS) + evaluation.CHOICES
    trial_count = len(methods) * passes_per_method * len(evaluation.trials(samples))
    jobs.report(job, "Comparing", 0, trial_count)

    task.results = []
    for method in methods:
        task.results.append(_evaluate_method(job, samples, method, task.studies))
        task.save(update_fields=["results"])
    return f"Used {len(samples):,} signatures, and skipped {len(task.skipped):,} files."


def _suitable_methods(samples: list[Sample]) -> list[str]:
    """Return the default method, and the published ones for the samples' kind of signature."""
    kind = samples[0].read().kind
    return [name for name in LABELS if name == DEFAULT or PUBLISHED[name].kind == kind]


def _evaluate_method(job: Job, samples: list[Sample], method: str, studies: bool) -> dict[str, Any]:
    outcomes = _run_trials(job, samples, method)
    result: dict[str, Any] = {
        "method": method,
        "versions": current_versions(),
        "figures": evaluation.figures(outcomes),
        "time": evaluation.over_time(outcomes),
    }
    outcomes_by_count = _with_fewer_known(job, samples, method) if studies else {}
    outcomes_by_count[evaluation.KNOWN] = outcomes
    trials_by_amount = {
        f"{count} known": evaluation.as_trials(count_outcomes)
        for count, count_outcomes in outcomes_by_count.items()
    }
    result["validation"] = validate_groups(trials_by_amount)
    if not studies:
        return result

    # The studies give equal error rates against skilled forgeries.
    eer_by_count = {
        count: evaluation.skilled_eer(count_outcomes)
        for count, count_outcomes in outcomes_by_count.items()
    }
    eer_by_choice = [eer_by_count[evaluation.KNOWN]]
    for draw in range(1, evaluation.CHOICES + 1):
        eer_by_choice.append(evaluation.skilled_eer(_run_trials(job, samples, method, draw=draw)))
    result["counts"] = [[count, eer] for count, eer in eer_by_count.items()]
    result["choices"] = eer_by_choice
    return result


def _with_fewer_known(job: Job, samples: list[Sample], method: str) -> dict[int, np.ndarray]:
    """Return the outcomes for each studied number of known signatures that the method allows."""
    min_known = 1 if method == DEFAULT else PUBLISHED[method].min_known
    return {
        count: _run_trials(job, samples, method, count)
        for count in evaluation.STUDIED_COUNTS
        if count >= min_known
    }


def _run_trials(
    job: Job, samples: list[Sample], method: str, known_count: int = evaluation.KNOWN, draw: int = 0
) -> np.ndarray:
    """Run every writer's trial, and return an `OUTCOME` for each questioned signature."""
    trials = evaluation.trials(samples, known_count, draw)
    outcomes_by_writer = []
    for writer_outcomes in evaluation.outcomes(trials, method):
        outcomes_by_writer.append(writer_outcomes)
        jobs.report(job, "Comparing", job.done + 1)
        jobs.stop_if_cancelled(job)
    return np.concatenate(outcomes_by_writer)
