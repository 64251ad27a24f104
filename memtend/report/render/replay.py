"""A replay of past commits, as text or JSON."""

from collections import Counter
from collections.abc import Iterator

from memtend.model.wording import counted, excerpt
from memtend.report.render.as_json import finding_fields, versioned
from memtend.report.render.terminal import inert_lines
from memtend.report.render.text import collapsed, skipped_lines, spelled_out
from memtend.report.replay import Replay, Replayed

_GROUPS_PER_RULE = 2
_SKIPS_SHOWN = 5


def replay_text(replay: Replay, *, verbose: bool) -> str:
    lines = [line for replayed in _refused(replay) for line in _refusal(replayed, verbose=verbose)]
    lines += [*skipped_lines(replay.skipped[:_SKIPS_SHOWN]), _summary(replay)]
    return inert_lines(lines)


def replay_json(replay: Replay) -> str:
    refused = [
        {
            "commit": replayed.commit,
            "date": str(replayed.day),
            "subject": replayed.subject,
            "findings": list(map(finding_fields, replayed.blocking)),
        }
        for replayed in _refused(replay)
    ]
    skipped = [skip._asdict() for skip in replay.skipped]
    return versioned(replayed=len(replay.commits), refused=refused, skipped=skipped)


def _refused(replay: Replay) -> list[Replayed]:
    return [replayed for replayed in replay.commits if replayed.blocking]


def _refusal(replayed: Replayed, *, verbose: bool) -> Iterator[str]:
    yield f"{replayed.commit[:7]} {replayed.day} {excerpt(replayed.subject)}"
    findings = replayed.blocking
    for line in spelled_out(findings) if verbose else collapsed(findings, _GROUPS_PER_RULE, "`--verbose`"):
        yield f"  {line}"


def _summary(replay: Replay) -> str:
    opening, refused = f"Replayed {counted(len(replay.commits), 'commit')}", _refused(replay)
    if not refused:
        return f"{opening}: none would have been refused."
    by_rule = Counter(rule for replayed in refused for rule in {found.rule for found in replayed.blocking})
    commonest_first = sorted(by_rule, key=lambda rule: (-by_rule[rule], rule))
    reasons = ", ".join(f"{by_rule[rule]:,} for {rule}" for rule in commonest_first)
    return f"{opening}: {len(refused):,} would have been refused ({reasons})."
