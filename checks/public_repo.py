"""A remote that anyone can read.

Memory that has been pushed to a public repo cannot be called back.

At a push, or when the rule is selected, memtend asks the host for the repo without logging in. An answer of
"public" blocks. So does no clear answer, unless the remote is listed under `private_remotes`. A local path
passes. Memory that is public on purpose sets `visibility: any`.

Bad, if a stranger can clone it:

    git push https://git.example.com/me/memory.git

Good:

    git push /mnt/backup/memory.git
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memtend.config.settings import CONFIG_PATH, Config
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.address import Address, parse_address
from memtend.leaks.credentials import without_credentials
from memtend.model.errors import ApiError, UsageError
from memtend.model.finding import Finding, Result, Skipped, Unset
from memtend.parse.text import digest

if TYPE_CHECKING:
    from memtend.github.job import Job

MAKE_PRIVATE = "Make it private in its settings, and revoke any credential that it has held."


def find(check: Check) -> Iterator[Problem | Skipped]:
    config = check.config
    if check.remotes is None:
        yield Unset(RULE.id, "it is asked at a push, or with `--select public-repo`")
    elif config.visibility == "any":
        yield Skipped(RULE.id, "the config has `visibility: any`")
    elif not check.remotes:
        yield Skipped(RULE.id, "there is no remote")
    else:
        from memtend.git.visibility import is_a_gateway

        git, vouched = (
            check.version.workspace.required_git(),
            list(map(parse_address, config.private_remotes)),
        )
        for address in dict.fromkeys(map(parse_address, check.remotes)):
            verdict, reason = check.version.workspace.visibility(address)
            # A gateway's port changes, and it shows of the real address only the owner and the name.
            is_relayed = verdict == "unknown" and is_a_gateway(git, address)
            same = (
                each.identity == address.identity or (is_relayed and each.name == address.name)
                for each in vouched
            )
            if verdict == "public":
                yield _public(address, reason)
            elif verdict == "unknown" and any(same):
                yield Skipped(RULE.id, without_credentials(f"{reason}. `private_remotes` vouches for it"))
            elif verdict == "unknown":
                yield _unknown(address, reason, is_relayed)


def by_github(config: Config, job: "Job") -> Result:
    """In the Action, GitHub's API says whether the repo is public."""
    if config.visibility == "any":
        return Result(skipped=(Skipped(RULE.id, "the config has `visibility: any`"),))
    try:
        if not job.api().is_public():
            return Result()
        message, remedy = f"{job.repository} is public: anyone can read it", MAKE_PRIVATE
    except (ApiError, UsageError) as error:
        message = f"it is unknown whether the repo is public: {str(error).removesuffix('.')}"
        remedy = "Mend that, or wait until the API is back. Then run the job again."
    finding = Finding(RULE.id, "error", CONFIG_PATH, 1, 1, message, remedy, digest(message), new=True)
    return Result((finding,))


def _public(address: Address, reason: str) -> Problem:
    message = f"{address.shown} is public: anyone can read it{reason and f' ({reason})'}"
    return _problem(message, "Make the repo private in its host's settings, or push to one that is.")


def _unknown(address: Address, reason: str, is_relayed: bool) -> Problem:
    named = f"https://HOST/{address.name}" if is_relayed else address.shown
    remedy = (
        f'If the owner confirms that it is private, add `private_remotes: ["{named}"]` to '
        f"`{CONFIG_PATH}` and commit that."
    )
    if address.kind != "web" or is_relayed:
        remedy += " If it has another web address, run `git config memtend.askUrl URL`."
    return _problem(f"it is unknown whether {address.shown} is public: {reason}", remedy)


def _problem(message: str, remedy: str) -> Problem:
    message, remedy = map(without_credentials, (message, remedy))
    return Problem(CONFIG_PATH, 0, 0, message, remedy, message, new=True)


RULE = Rule("public-repo", "error", __doc__, find, judges="remote", roles=())
