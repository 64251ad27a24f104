"""Notes and episodes with a large vocabulary. The same arguments give the same text."""

import json
import random
import re
from collections import Counter
from itertools import accumulate
from pydoc_data.topics import topics

_NOTES_PER_FOLDER = 50


def _vocabulary():
    """The words of Python's own help, as often as it uses them, and made-up Korean and Japanese ones."""
    words = Counter(re.findall(r"\b[a-z]{2,}\b", " ".join(topics.values())))
    chance = random.Random(0)
    for letters in (range(0xAC00, 0xD7A4, 28), [*range(0x3041, 0x3094), *range(0x4E00, 0x5200)]):
        for rank in range(1, 3000):
            words["".join(map(chr, chance.choices(letters, k=chance.randint(2, 4))))] = 1 + 1000 // rank
    return list(words), list(accumulate(words.values()))


_WORDS, _WEIGHTS = _vocabulary()


def sentence(chance):
    return " ".join(chance.choices(_WORDS, cum_weights=_WEIGHTS, k=14)).capitalize() + "."


def note_path(number):
    return f"notes/{number // _NOTES_PER_FOLDER}/note-{number}.md"


def note(number, count):
    """Return about 2 kB of front matter, prose, links and backticked paths. One in four has a fault."""
    chance = random.Random(number)
    lines = ["---", *["agent: claude"] * (number % 20 != 1), "date: 2026-05-02", "---", f"# Note {number}"]
    for part in range(3):
        linked, named = (note_path(chance.randrange(count)) for _ in range(2))
        lines += ["", f"## Part {part}", ""]
        lines += [f"{sentence(chance)} {sentence(chance)} See [more](../../{linked}#part-1).", ""]
        lines += [
            f"- {sentence(chance)}",
            f"- {sentence(chance)} It is in `{named}`.",
            f"- {sentence(chance)}",
        ]
    faults = {
        2: f"See [the draft](../../drafts/{number // 20 % 200}.md).",
        3: f"See [the plan](plan-{number}.md).",
        4: f"See [the end](../../{note_path(chance.randrange(count))}#part-9).",
        5: f"Ask [[Person {number % 50}]], or run `scripts/job-{number}.sh`.",
    }
    return "\n".join([*lines, f"- {faults.get(number % 20) or sentence(chance)}"]) + "\n"


def episode(number, escaped=False, day="2026-05-02"):
    fields = {"date": day, "agent": "codex", "kind": "gotcha", "context": f"job {number}"}
    return json.dumps(fields | {"learning": sentence(random.Random(number))}, ensure_ascii=escaped) + "\n"
