"""Finds the embedding model on this machine. Only `download` goes to the network."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from memtend.model.errors import MemtendError, UsageError
from memtend.model.wording import quoted
from memtend.repo.version import Version

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"

_FILES = ("config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors")
"""All that is read of a model. None of it is code, so a repo may name any model."""
_ON_THE_HUB = r"\w[\w.-]*/\w[\w.-]*"


def model_folder(version: Version) -> Path:
    """Return the folder of the config's model. If it cannot be used, raise `UsageError` with the remedy."""
    _require("numpy")
    name = _name(version)
    folder = _own_folder(version) or _downloaded(name)
    if folder and not (missing := [file for file in _FILES if not (folder / file).is_file()]):
        return folder
    if folder and _own_folder(version):
        raise UsageError(f"the model in {quoted(name)} lacks `{missing[0]}`.")
    raise UsageError(f"the model {quoted(name)} is not on this machine. `memtend embed` downloads it.")


def download(version: Version) -> None:
    """Fetch the config's model into Hugging Face's cache, unless it is there or in a folder."""
    name = _name(version)
    folder = _own_folder(version) or _downloaded(name)
    if _own_folder(version) or (folder and all((folder / file).is_file() for file in _FILES)):
        return
    _require("numpy", "huggingface_hub")

    from huggingface_hub import hf_hub_download

    try:
        for file in _FILES:
            hf_hub_download(name, file)
    except Exception as error:  # Its errors have no common class but this.
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise MemtendError(f"the model {quoted(name)} cannot be downloaded: {reason}") from None


def _require(*modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise UsageError(
            "search by meaning needs the extra `semantic`. "
            "In a clone of memtend, run `pip install '.[semantic]'`, and then `memtend embed`."
        )


def _name(version: Version) -> str:
    return version.config.semantic_model or DEFAULT_MODEL


def _own_folder(version: Version) -> Path | None:
    folder = version.workspace.root / os.path.expanduser(_name(version))
    return folder if folder.is_dir() else None


def _downloaded(name: str) -> Path | None:
    """Look into Hugging Face's cache by its documented layout. Importing its client takes too long."""
    if not re.fullmatch(_ON_THE_HUB, name):
        raise UsageError(f"the config's model, {quoted(name)}, is neither a folder nor a name on the hub.")
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    repo = Path(os.path.expandvars(os.path.expanduser(cache)), f"models--{name.replace('/', '--')}")
    main = repo / "refs/main"
    return repo / "snapshots" / main.read_text("ascii").strip() if main.is_file() else None
