"""Replays the commit gate over public memory repos, and scores its findings against their labels.

`make replay` runs it, and docs/figures.md gives the method. None of the repos' code is run.

To compare two versions on a few commits, run the first with `--last N --save FILE`, and the second with
`--last N --against FILE`.
"""

import argparse
import csv
import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from memtend.api import Memory

HERE = Path(__file__).parent
SAMPLED_WARNINGS = 10
"""Of each repo's, those whose fingerprints sort first."""


def rows(name):
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def replayed(row, clones, select, last):
    """Return the number of commits, and each new error and warning with the commit that brought it."""
    clone = clones / row["repo"].replace("/", "+")
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", f"https://github.com/{row['repo']}", clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "--quiet", row["commit"]], check=True)
    commits = Memory(clone).replay(min(last, int(row["last"])), strict=True, select=select).commits
    assert commits[-1].commit == row["commit"], f"{clone} is not at {row['commit']}"
    fields = ("rule", "severity", "path", "line", "column", "message", "remedy", "fingerprint")
    return len(commits), [
        {"repo": row["repo"], "commit": each.commit, **{name: getattr(finding, name) for name in fields}}
        for each in commits
        for finding in each.blocking
    ]


def distinct(findings, severity):
    found = {
        (each["repo"], each["fingerprint"]): each
        for each in reversed(findings)
        if each["severity"] == severity
    }
    return [found[key] for key in sorted(found)]


def share(part, whole, digits=0):
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.{digits}%})" if whole else "")


def scored(name, results, verdicts):
    """Return a row of the table, and the findings that it counts. Unsure and unlabelled count as wrong."""

    def is_real(finding):
        return verdicts.get((finding["repo"], finding["fingerprint"])) == "real"

    findings = [each for _, found in results for each in found]
    errors = distinct(findings, "error")
    warnings = [each for _, found in results for each in distinct(found, "warning")[:SAMPLED_WARNINGS]]
    refused = {each["commit"] for each in findings if each["severity"] == "error"}
    rightly = {each["commit"] for each in findings if each["severity"] == "error" and is_real(each)}
    figures = (
        share(sum(map(is_real, errors)), len(errors)),
        share(sum(map(is_real, warnings)), len(warnings)),
        share(len(refused - rightly), sum(commits for commits, _ in results), 2),
        sum((each["repo"], each["fingerprint"]) not in verdicts for each in (*errors, *warnings)),
    )
    return f"| {' | '.join(map(str, (name, *figures)))} |", [*errors, *warnings]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument("--round", action="append", help="only this round")
    parser.add_argument("--repo", action="append", help="only this repo, as OWNER/NAME")
    parser.add_argument("--last", type=int, default=sys.maxsize, help="at most this many commits of each")
    parser.add_argument("--select", default="", help="only these rules, with commas between them")
    parser.add_argument("--findings", type=Path, help="write the findings there, to be labelled")
    parser.add_argument("--save", type=Path, help="write all the fingerprints there, for `--against`")
    parser.add_argument("--against", type=Path, help="count only the labels that the run saved there found")
    arguments = parser.parse_args()
    repos = [
        row
        for row in rows("repos.tsv")
        if row["round"] in (arguments.round or [row["round"]])
        and row["repo"] in (arguments.repo or [row["repo"]])
    ]
    select, names = list(filter(None, arguments.select.split(","))), {row["repo"] for row in repos}
    verdicts = {
        (row["repo"], row["fingerprint"]): row["verdict"]
        for row in rows("labels.tsv")
        if row["repo"] in names and (not select or row["rule"] in select)
    }
    with ProcessPoolExecutor() as pool:
        results = list(
            pool.map(partial(replayed, clones=arguments.clones, select=select, last=arguments.last), repos)
        )

    print(
        "| Round | Errors real | Warnings real | Commits wrongly refused | Unlabelled |",
        "|---" * 5 + "|",
        sep="\n",
    )
    counted = []
    for name in dict.fromkeys(row["round"] for row in repos):
        own = [result for row, result in zip(repos, results, strict=True) if row["round"] == name]
        line, findings = scored(name, own, verdicts)
        print(line)
        counted += findings
    found = {(each["repo"], each["fingerprint"]) for _, findings in results for each in findings}
    known = set(map(tuple, json.loads(arguments.against.read_text()))) if arguments.against else set(verdicts)
    print()
    for verdict in ("real", "unsure", "noise"):
        labelled = {key for key in known if verdicts.get(key) == verdict}
        print(f"Still found, of those labelled {verdict}: {share(len(labelled & found), len(labelled))}")
    if arguments.save:
        arguments.save.write_text(json.dumps(sorted(found)))
    if arguments.findings:
        lines = (json.dumps(each, ensure_ascii=False) + "\n" for each in counted)
        arguments.findings.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
