"""The Action's gate: the commit against its base, the commits between them, and the repo's visibility."""

from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH, Config
from memtend.engine.check import Check
from memtend.engine.checker import Checker
from memtend.engine.dropped_entries import dropped_entries
from memtend.engine.history_leaks import published_leaks
from memtend.engine.unread import ALL_RULES
from memtend.github.job import MAKE_PRIVATE, Job
from memtend.hooks.action.base import Comparison
from memtend.model.errors import ApiError, UsageError
from memtend.model.finding import Finding, Result, Skipped, combined
from memtend.parse.text import digest

_SHALLOW = "this clone is shallow, and its history could not be fetched. Check out with `fetch-depth: 0`"


def check_in_action(checker: Checker, tip: Check, comparison: Comparison, job: Job) -> Result:
    results = [_visibility(tip.config, job), Result(skipped=comparison.skipped)]
    if tip.version.workspace.shallow:
        results.append(Result(skipped=(Skipped(ALL_RULES, _SHALLOW),)))
    if for_content := checker.with_rules(lambda rule: rule.judges != "remote"):
        results += _content(for_content, tip, comparison.published)
    of_history = checker.with_rules(lambda rule: rule.judges == "history")
    if comparison.maybe_unchecked and of_history:
        further = tip._replace(bases=(tip.version.workspace.commit(comparison.maybe_unchecked),))
        results += [of_history.judge(further), *dropped_entries(of_history, further)]
    return combined(results)


def _visibility(config: Config, job: Job) -> Result:
    """Judge `public-repo` by GitHub's API, since the Action sees no push."""
    if config.visibility == "any":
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


def _content(checker: Checker, tip: Check, published: list[str]) -> Iterator[Result]:
    at_tip = checker.gate(tip)
    known = {finding.fingerprint for finding in at_tip.findings}
    yield at_tip
    yield combined(dropped_entries(checker, tip)).without(known)
    # A leak that the base has is still new to a remote that lacked the base.
    yield published_leaks(checker, tip, published)
