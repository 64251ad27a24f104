"""Public question sets, laid out as repos of memory. They are fetched at run time, and never committed.

LoCoMo, CC BY-NC 4.0: Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang, 2024
KorQuAD 1.0, CC BY-ND 2.0 KR: Lim, Kim and Lee (LG CNS), 2019
JSQuAD, CC BY-SA 4.0: Kurihara, Kawahara and Shibata, 2022
CMRC 2018, CC BY-SA 4.0: Cui, Liu, Che, Xiao, Chen, Ma, Wang and Hu, 2019
XQuAD, CC BY-SA 4.0: Artetxe, Ruder and Yogatama, 2020
"""

import csv
import json
import random
import re
import subprocess
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

QUESTIONS = 500
_UNANSWERABLE = 5
_XQUAD = "google-deepmind/xquad@7d30520"
_DISTRACTORS = 3000
_MEMORY_REPOS = (
    "duaneleitch/openclaw-workspace@1f7da54",
    "ruibom/openclaw-backup-rui@c9e7c09",
    "swear01/agent-memory@6755825",
)


class Question(NamedTuple):
    repo: str
    text: str
    evidence: frozenset
    """The places, as path and line, that hold the answer."""


class Notes(dict):
    """A repo's files, each as its lines."""

    def add(self, path, line, title):
        self.setdefault(path, [f"# {title}"]).extend(
            ["", line] if line[0] != "-" or len(self[path]) == 1 else [line]
        )
        return path, len(self[path])


def cloned(clones, source):
    """Return the clone of `OWNER/NAME@COMMIT`, and the commit."""
    name, commit = source.split("@")
    clone = clones / name.replace("/", "+")
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", "--bare", f"https://github.com/{name}", clone], check=True)
    return clone, commit


def published(clones, source, path):
    clone, commit = cloned(clones, source)
    return json.loads(subprocess.check_output(["git", "-C", clone, "show", f"{commit}:{path}"]))


def prose(text):
    """Keep Markdown from taking the start of a line for a list, a heading or the like."""
    line = " ".join(text.split())
    return (
        re.sub(r"^\d+(?=[.)] )", r"\g<0>\\", line)
        if line[:1].isalnum() or not line[:1].isascii()
        else f"\\{line}"
    )


def conversations(clones):
    """Each conversation is a repo, each of its days a note, and each turn a signed item."""
    repos, questions = {}, []
    for sample in published(clones, "snap-research/LoCoMo@3eb6f2c", "data/locomo10.json"):
        name, talk, places = sample["sample_id"], sample["conversation"], {}
        notes = repos[name] = Notes()
        for session in (key for key, value in talk.items() if isinstance(value, list)):
            day = datetime.strptime(talk[f"{session}_date_time"].partition(" on ")[2], "%d %B, %Y").date()
            for turn in talk[session]:
                words = turn["text"] + (
                    f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                )
                places[turn["dia_id"]] = notes.add(
                    f"memory/{day}.md", f"- {prose(words)} (agent: {turn['speaker']})", day
                )
        for asked in (each for each in sample["qa"] if each["category"] != _UNANSWERABLE):
            turns = (
                f"D{int(day)}:{int(turn)}" for day, turn in re.findall(r"(\d+):(\d+)", str(asked["evidence"]))
            )
            if evidence := frozenset(places[each] for each in turns if each in places):
                questions.append(Question(name, asked["question"], evidence))
    return repos, questions[:QUESTIONS]


def articles(data, asked_in=None):
    """Each article is a note. `asked_in` has the same questions in another language, and hides the titles."""
    wording = {
        each["id"]: each["question"]
        for one in asked_in or ()
        for part in one["paragraphs"]
        for each in part["qas"]
    }
    notes, places, questions = Notes(), {}, []
    for number, article in enumerate(data, 1):
        title = "-" if asked_in else article["title"].replace("_", " ")
        for part in article["paragraphs"]:
            text = prose(part["context"].rpartition(" [SEP] ")[2])
            if text not in places:
                places[text] = notes.add(f"notes/article-{number:03}.md", text, title)
            evidence = frozenset([places[text]])
            questions += (
                Question("notes", wording.get(each["id"], each["question"]), evidence) for each in part["qas"]
            )
    return {"notes": notes}, random.Random(0).sample(questions, QUESTIONS)


def paraphrases(clones):
    """Hide model-written facts among list items of LoCoMo and of public memories.

    Return the repo, and by the name of each group the questions, which avoid their facts' words.
    """
    with Path(__file__).with_name("paraphrases.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    turns = [
        line.rpartition(" (agent: ")[0]
        for notes in conversations(clones)[0].values()
        for own in notes.values()
        for line in own
    ]
    noted = []
    for source in _MEMORY_REPOS:
        clone, commit = cloned(clones, source)
        search = ["git", "-C", clone, "grep", "-h", "^- ", commit, "--", "*.md", ":!.venv"]
        noted += subprocess.check_output(search).decode(errors="replace").splitlines()
    chance, lines = random.Random(0), [f"- {pair['fact']}" for pair in pairs]
    for items in (turns, noted):
        lines += chance.sample(sorted({item for item in items if 30 < len(item) < 300}), _DISTRACTORS // 2)
    chance.shuffle(lines)
    notes, groups = Notes(), {}
    places = {line: notes.add(f"memory/{at // 30}.md", line, at // 30) for at, line in enumerate(lines)}
    for pair in pairs:
        question = Question("notes", pair["question"], frozenset([places[f"- {pair['fact']}"]]))
        groups.setdefault(f"{pair['set']}, all", []).append(question)
        if ">" in pair["language"]:
            groups.setdefault(f"{pair['set']}, across languages", []).append(question)
    return {"notes": notes}, groups


def question_sets(clones):
    """Yield each set's name, its repos and its questions."""

    def data(source, path):
        return published(clones, source, path)["data"]

    yield "LoCoMo", *conversations(clones)
    yield "KorQuAD", *articles(data("korquad/korquad.github.io@61d7d66", "dataset/KorQuAD_v1.0_dev.json"))
    yield "JSQuAD", *articles(data("yahoojapan/JGLUE@6f071c0", "datasets/jsquad-v1.3/valid-v1.3.json"))
    yield "CMRC", *articles(data("ymcui/cmrc2018@c0eb1b6", "squad-style-data/cmrc2018_dev.json"))
    yield "XQuAD, English on Chinese", *articles(data(_XQUAD, "xquad.zh.json"), data(_XQUAD, "xquad.en.json"))
    for language, code in (("Spanish", "es"), ("Russian", "ru"), ("Thai", "th")):
        yield f"XQuAD, {language}", *articles(data(_XQUAD, f"xquad.{code}.json"))
