"""A remote that anyone can read.

Memory that has been pushed to a public repo cannot be called back.

At a push, or with `--select public-repo`, memtend asks the host for the repo's refs without logging in. An
SSH remote is asked at its web address, which `git config memtend.askUrl URL` can supply. A local path or a
demand to log in counts as private, even if a whole company can log in. No clear answer blocks the push, and
so does an answer that a proxy may have falsified.

Remedy: Make the repo private, and treat what was pushed as read. If the host never answers, as with a NAS,
list the remote under `private_remotes` and commit that. For memory that is public on purpose, set
`visibility: any`.

Bad, if a stranger can clone it:

    git push https://git.example.com/me/memory.git

Good:

    git push /mnt/backup/memory.git
"""

from collections.abc import Iterator

from memtend.config.settings import CONFIG_PATH
from memtend.engine.check import Check
from memtend.engine.rule import Problem, Rule
from memtend.git.address import Address, parse_address
from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Skipped, Unset


def find(check: Check) -> Iterator[Problem | Skipped]:
    if check.remotes is None:
        yield Unset(RULE.id, "it is asked at a push, or with `--select public-repo`")
    elif check.config.visibility == "any":
        yield Skipped(RULE.id, "the config has `visibility: any`")
    elif not check.remotes:
        yield Skipped(RULE.id, "there is no remote")
    else:
        for address in dict.fromkeys(map(parse_address, check.remotes)):
            yield from _judge_remote(check, address)


def _judge_remote(check: Check, address: Address) -> Iterator[Problem | Skipped]:
    # Only a push asks, and `ssl` and `urllib` are slow to import.
    from memtend.git.visibility import is_a_gateway, visibility

    git = check.version.workspace.required_git()
    verdict, reason = visibility(git, address)
    if verdict == "public":
        yield _public(address, reason)
    elif verdict == "unknown":
        is_gateway = is_a_gateway(git, address)
        # A gateway's port changes, and it shows of the real address only the owner and the name.
        is_vouched_for = any(
            vouched.identity == address.identity or (is_gateway and vouched.name == address.name)
            for vouched in map(parse_address, check.config.private_remotes)
        )
        if is_vouched_for:
            yield Skipped(RULE.id, without_credentials(f"{reason}. `private_remotes` vouches for it"))
        else:
            yield _unknown(address, reason, is_gateway)


def _public(address: Address, reason: str) -> Problem:
    message = f"{address.shown} is public: anyone can read it{reason and f' ({reason})'}"
    return _problem(message, "Make the repo private in its host's settings, or push to one that is.")


def _unknown(address: Address, reason: str, is_gateway: bool) -> Problem:
    named = f"https://HOST/{address.name}" if is_gateway else address.shown
    remedy = (
        f'If the owner confirms that it is private, add `private_remotes: ["{named}"]` to '
        f"`{CONFIG_PATH}` and commit that."
    )
    if address.kind != "web" or is_gateway:
        remedy += " If it has another web address, run `git config memtend.askUrl URL`."
    return _problem(f"it is unknown whether {address.shown} is public: {reason}", remedy)


def _problem(message: str, remedy: str) -> Problem:
    message, remedy = map(without_credentials, (message, remedy))
    return Problem(CONFIG_PATH, 0, 0, message, remedy, message, new=True)


RULE = Rule("public-repo", "error", __doc__, find, judges="remote", roles=())
