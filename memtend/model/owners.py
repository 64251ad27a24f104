"""Who is shown an agent's own notes without having asked for them."""

import re
from unicodedata import normalize


def may_see(agent: str | None, owner: str | None) -> bool:
    """Tell whether an agent may see the notes of an owner. None stands for anyone, on either side."""
    return owner is None or agent is None or _as_a_folder(owner) == _as_a_folder(agent)


def _as_a_folder(name: str) -> str:
    """Spell a name as its folder would be: `Support bot` as `support-bot`."""
    return re.sub(r"[ ._-]+", "-", normalize("NFC", name).casefold())
