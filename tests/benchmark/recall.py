"""Prints how well and how fast recall finds, beside bm25s. `make bench-recall` runs it."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import bm25s
import Stemmer
from playwright.sync_api import sync_playwright
from question_sets import paraphrases, question_sets
from repos import committed, episodes_repo, notes_repo
from run import JSON_PASS, cache_remover, row
from timing import Cost, Job, measured, run_once

from memtend.api import Memory

QUERY = "why does the loop raise an exception before the assignment"
FACTS_IN_A_NOTE = 12


def scores(questions, find):
    """Return R@5, R@10 and MRR@10, in percent."""
    rows = []
    for question in questions:
        found, evidence = find(question)[:10], question.evidence
        ranks = [rank for rank, place in enumerate(found, 1) if place in evidence]
        rows.append(
            [sum(rank <= k for rank in ranks) / len(evidence) for k in (5, 10)]
            + [1 / ranks[0] if ranks else 0]
        )
    return " / ".join(f"{100 * statistics.mean(column):.1f}" for column in zip(*rows, strict=True))


def with_bm25s(repos):
    """As its own README has it: English stop words and stems. It indexes the same lines."""
    options, engines = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}, {}
    for name, notes in repos.items():
        lines = {(path, n): line for path, own in notes.items() for n, line in enumerate(own[1:], 2) if line}
        engines[name] = bm25s.BM25(), list(lines)
        engines[name][0].index(bm25s.tokenize(list(lines.values()), **options), show_progress=False)

    def find(question):
        engine, places = engines[question.repo]
        tokens = bm25s.tokenize(question.text, return_ids=False, **options)
        found, weights = engine.retrieve(tokens, k=10, show_progress=False)
        return [places[each] for each, weight in zip(found[0], weights[0], strict=True) if weight]

    return find


def with_memtend(roots, **options):
    return lambda asked: [
        (each.path, each.line) for each in Memory(roots[asked.repo]).recall(asked.text, **options)
    ]


def laid_out(scratch, repos):
    return {
        name: committed(scratch / name, {path: "\n".join(lines) + "\n" for path, lines in notes.items()})
        for name, notes in repos.items()
    }


def quality(scratch, arguments):
    print("| Set | bm25s | memtend |" + " With `--semantic` |" * arguments.semantic)
    print("|---" * (3 + arguments.semantic) + "|")
    for name, repos, questions in question_sets(arguments.clones):
        roots = laid_out(scratch / name, repos)
        if arguments.semantic:
            Memory(roots[questions[0].repo]).embed()
        finders = [
            with_bm25s(repos),
            with_memtend(roots, semantic=False),
            *[with_memtend(roots, semantic=True)] * arguments.semantic,
        ]
        print(f"| {' | '.join([name, *(scores(questions, each) for each in finders)])} |", flush=True)


def meaning(scratch, arguments):
    """It needs the extra `semantic`."""
    repos, groups = paraphrases(arguments.clones)
    roots = laid_out(scratch / "paraphrases", repos)
    Memory(roots["notes"]).embed()
    finders = [with_bm25s(repos), *(with_memtend(roots, semantic=each) for each in (False, None, True))]
    print("| Paraphrases | bm25s | `--no-semantic` | `recall` | `--semantic` |\n|---|---|---|---|---|")
    for name, questions in sorted(groups.items()):
        print(f"| {name}, {len(questions)} | {' | '.join(scores(questions, each) for each in finders)} |")

    print("\n| Work | CPU time | Memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
    root = notes_repo(scratch / "notes", 5000 // FACTS_IN_A_NOTE)
    plain = Job(("memtend", "recall", "--no-semantic", QUERY), root, says="exception", by_cpu=True)
    run_once(plain)
    first = run_once(Job(("memtend", "embed"), root, says="is ready", by_cpu=True))
    row(f"First embedding of {len(Memory(root).facts()):,} facts", first, "limit", Cost(150, 0), 1)
    cost, yardstick = measured(
        plain._replace(command=("memtend", "recall", "--semantic", QUERY)), plain, runs=7
    )
    row("A cold `recall --semantic`", cost, "`recall`", yardstick, 4, 300)


def prompts(scratch, arguments):
    """A set's questions are the related prompts. Each unrelated one is put to every repo in its language."""
    unrelated = json.loads(Path(__file__).with_name("unrelated_prompts.json").read_bytes())
    print(
        "| Set | Related, get something | Get their evidence | Unrelated, get something |\n|---|---|---|---|"
    )
    for (name, repos, questions), language in zip(
        question_sets(arguments.clones), ("en", "ko", "ja"), strict=False
    ):
        memories = {each: Memory(root) for each, root in laid_out(scratch / name, repos).items()}
        shown = [
            {(each.path, each.line) for each in memories[asked.repo].recall_for_prompt(asked.text)}
            for asked in questions
        ]
        columns = (
            shown,
            [found & asked.evidence for found, asked in zip(shown, questions, strict=True)],
            [
                memories[repo].recall_for_prompt(each)
                for repo in {each.repo for each in questions}
                for each in unrelated[language]
            ],
        )
        print(
            f"| {name} | {' | '.join(f'{statistics.mean(map(bool, each)):.1%}' for each in columns)} |",
            flush=True,
        )


def speed(scratch, _):
    print("| Work | Time | Memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
    empty = Job(("memtend", "check"), committed(scratch / "empty", {"README.md": "Memory\n"}))
    large = episodes_repo(scratch / "rows", 100_000)
    for count, target in ((5000, 1.5), (100_000, 3)):
        for shape, root in (
            ("episodes", large if count == 100_000 else episodes_repo(scratch / "few", count)),
            ("facts in notes", notes_repo(scratch / f"notes{count}", count // FACTS_IN_A_NOTE)),
        ):
            query = Job(("memtend", "recall", "--no-semantic", QUERY), root, says="exception")
            if count == 100_000:
                first = query._replace(prepare=cache_remover(root))
                cost, yardstick = measured(first, Job(JSON_PASS, large), runs=3)
                row(f"First index of {count:,} {shape}", cost, "`json.loads`", yardstick, 15, 300)
            run_once(query)
            cost, yardstick = measured(query, empty)
            row(f"A query, {count:,} {shape}", cost, "`check`, empty repo", yardstick, target)
            hook = Job(
                ("memtend", "hook", "prompt", "--agent", "claude"), root, stdin=json.dumps({"prompt": QUERY})
            )
            cost, yardstick = measured(hook, query)
            row(f"The prompt hook, {count:,} {shape}", cost, "`recall`", yardstick, 1)
    in_a_browser(large, scratch / "page.html")


def in_a_browser(root, file):
    file.write_bytes(subprocess.check_output(["memtend", "report", "--format", "html"], cwd=root))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def until_painted(deed):
            start = time.perf_counter()
            deed()
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            return Cost(time.perf_counter() - start, 0)

        opening = until_painted(lambda: (page.goto(file.as_uri()), page.evaluate("finishTheIndex()")))
        page.get_by_role("searchbox").focus()
        slowest = max(
            until_painted(lambda key=key: page.keyboard.type(key)) for key in "loop exception 4711 zebra"
        )
        assert page.locator("#entries mark").count()
    row("The page with 100,000 facts, until searchable", opening, "limit", Cost(3, 0), 1)
    row("Its slowest of 25 keystrokes", slowest, "limit", Cost(0.2, 0), 1)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (quality, meaning, prompts, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder of the sets' repos, each named OWNER+NAME")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--semantic", action="store_true")
    given = parser.parse_args()
    for name in (
        [given.only] if given.only else [each for each in parts if given.semantic or each != "meaning"]
    ):
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), given)
