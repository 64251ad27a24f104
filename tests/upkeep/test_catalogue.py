"""The messages that the owner reads, in English, Korean and Japanese."""

import copy
import pickle
import re
from typing import get_args

from support.repo import PROJECT

from memtend.checks import RULES
from memtend.model.catalogue import CATALOGUE, LANGUAGES
from memtend.model.fact import Status
from memtend.model.message import SLOT, Message, listing, translated


def test_each_key_has_every_language_with_the_same_slots_and_commands():
    for key, texts in CATALOGUE.items():
        assert len(texts) == len(LANGUAGES), key
        assert len({frozenset(slot["name"] for slot in SLOT.finditer(text)) for text in texts}) == 1, key
        assert len({frozenset(re.findall("`[^`]*`", text)) for text in texts}) == 1, key
        for text in texts[1:]:
            assert not re.search("[a-z]+ [a-z]{3,} [a-z]", re.sub("`[^`]*`", "", text)), key
            assert not any(slot["noun"] for slot in SLOT.finditer(text)), key


def test_the_catalogue_has_each_key_that_the_code_names():
    files = [file for folder in ("memtend", "checks", "hooks") for file in (PROJECT / folder).rglob("*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    calls = re.findall(
        r'(?:\bMessage|html\.say)\(\s*["\']([\w.-]+)["\'](?: if [^"]* else "([\w.-]+)")?', source
    )
    assert len(calls) > 50
    assert {key for keys in calls for key in keys if key} - CATALOGUE.keys() == set()


def test_the_pages_script_and_the_catalogue_have_the_same_keys():
    files = (PROJECT / "memtend/report/render/page").glob("*.js")
    script = "".join(file.read_text(encoding="utf-8") for file in files)
    keys = {key.removeprefix("script.") for key in CATALOGUE if key.startswith("script.")}
    assert set(re.findall(r'said\("(.*?)"', script)) <= keys
    assert {key for key in keys if f'"{key}"' not in script} <= set(get_args(Status)) <= keys


def test_each_meaning_is_of_a_rule_and_has_its_advice():
    names = [key.removeprefix("meaning.") for key in CATALOGUE if key.startswith("meaning.")]
    assert {name.partition(".")[0] for name in names} - {rule.id for rule in RULES} == {"other"}
    assert [name for name in names if f"advice.{name}" not in CATALOGUE] == []


def test_a_message_is_its_english_text_and_users_text_in_it_is_never_translated():
    message = Message("sync.missing-hooks", hooks=listing(["Monday. Due", "{hooks}"], 3))
    assert message.startswith("These git hooks no longer run memtend: `Monday. Due` and `{hooks}`.")
    for same in (message, copy.deepcopy(message), pickle.loads(pickle.dumps(message))):
        assert "않습니다: `Monday. Due`, `{hooks}`." in translated(same, "ko")
    assert translated("Monday", "ja") == "Monday"
