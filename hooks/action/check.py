"""The Action's gate: the commit against its base, the commits between them, and the repo's visibility."""

from collections.abc import Iterator

from memtend.checks.public_repo import MAKE_PRIVATE
from memtend.config.settings import CONFIG_PATH
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import published_leaks
from memtend.engine.run import Checker
from memtend.hooks.action.base import Comparison
from memtend.memory.version import Context
from memtend.model.errors import ApiError, UsageError
from memtend.model.finding import Finding, Result, Skipped, combined
from memtend.notes.text import digest
from memtend.repo.github_job import Job

_SHALLOW = "this clone is shallow, and its history could not be fetched. Check out with `fetch-depth: 0`"


def check_in_action(checker: Checker, tip: Context, comparison: Comparison, job: Job) -> Result:
    results = [_visibility(tip, job), Result(skipped=comparison.skipped)]
    if tip.workspace.shallow:
        results.append(Result(skipped=(Skipped("all", _SHALLOW),)))
    if for_content := checker.narrowed_to(each for each in checker.gate_ids if each != "public-repo"):
        results += _content(for_content, tip, comparison.published)
    return combined(results)


def _content(checker: Checker, tip: Context, published: list[str]) -> Iterator[Result]:
    at_tip = checker.judge(tip)
    known = {each.fingerprint for each in at_tip.findings}
    yield at_tip
    yield combined(dropped_entries(checker, tip)).without(known)
    yield published_leaks(checker, tip, published).without(known)


def _visibility(tip: Context, job: Job) -> Result:
    if tip.config.visibility == "any":
        return Result(skipped=(Skipped("public-repo", "the config has `visibility: any`"),))
    try:
        if not job.api().is_public():
            return Result()
        message, remedy = f"{job.repository} is public: anyone can read it", MAKE_PRIVATE
    except (ApiError, UsageError) as error:
        message = f"it is unknown whether the repo is public: {str(error).removesuffix('.')}"
        remedy = "Mend that, or wait until the API is back. Then run the job again."
    finding = Finding("public-repo", "error", CONFIG_PATH, 1, 1, message, remedy, digest(message), new=True)
    return Result((finding,))
