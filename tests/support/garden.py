"""Facts that have no word in common, for tests of what a change loses or doubles."""

from datetime import date

from memtend.api import Memory

SIGNED = " (agent: claude, date: 2026-05-02)\n"
FACTS = (
    "Tomatoes want shade after noon",
    "The pump needs priming each spring",
    "Slugs hide beneath wooden planks",
    "Compost arrives from the riding stable",
    "Leeks tolerate hard frost",
    "The north gate sticks during rain",
    "Garlic keeps best in paper bags",
    "Blackbirds strip unnetted cherries",
)
KOREAN = (
    "토마토는 오후에 그늘이 필요하다",
    "펌프는 봄마다 마중물을 붓는다",
    "달팽이는 널빤지 밑에 숨는다",
    "퇴비는 승마장에서 가져온다",
)
JAPANESE = (
    "トマトは午後に日陰が必要",
    "ポンプは春に呼び水をする",
    "ナメクジは板の下に隠れる",
    "堆肥は乗馬場から届く",
)


def items(facts, signature=""):
    return "".join(f"- {each}{signature}\n" for each in facts)


def note(facts, signature=""):
    return f"# Garden\n\n{items(facts, signature)}"


NEARLY_EQUAL = [
    ("Mina takes 12 pills each morning", "Mina takes 1~2 pills each morning"),
    ("The shop account stands at $500", "The shop account stands at -$500"),
    ("Clean old branches with git branch -D", "Clean old branches with git branch -d"),
    ("The seed tray holds 23 cells", "The seed tray holds 2*3 cells"),
    ("*.tmp files pile up in the shed", ".tmp files pile up in the shed"),
    ("Order bulbs from [the shop](https://a.example)", "Order bulbs from [the shop](https://b.example)"),
    ("The seed parcel comes by air (from: Seoul)", "The seed parcel comes by air (from: Tokyo)"),
    ("민아는 아침마다 약을 12알 먹는다", "민아는 아침마다 약을 1~2알 먹는다"),
]
"""Pairs that say different things in nearly the same characters."""


def write(repo, text, *options, today="2026-06-01"):
    return repo.memtend("remember", text, "--agent", "claude", "--today", today, *options)


def live_facts(repo, today="2026-06-01"):
    facts = Memory(repo.root, today=date.fromisoformat(today)).facts()
    return [each for each in facts if each.status == "live"]


def live_words(repo, today="2026-06-01"):
    return [each.words for each in live_facts(repo, today)]


def place_of(repo, words):
    (fact,) = (each for each in live_facts(repo) if words in each.words)
    return fact.place
