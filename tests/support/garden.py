"""Facts that have no word in common, for tests of what a change loses or doubles."""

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
