"""The files of the config's collections, and how their entries meet the collections' terms."""

import posixpath

from memtend.config.settings import Collection, Config
from memtend.parse.dates import find_date
from memtend.parse.document import Document
from memtend.parse.entries import Entry, Shape
from memtend.parse.file_kinds import is_plain_note, rotated_from
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.repo.version import Version
from memtend.validation.contract import Breach, Contract


def paths_held_by(version: Version, collection: Collection) -> list[str]:
    """Return a collection's files and archives, included or not."""
    return version.shared(_list_paths, collection)


def files_of(version: Version, name: str) -> list[str]:
    """Return the files and archives of a named collection, unless `exclude` leaves them out."""
    # `include` is about what to judge, and the logs that feed the report can lie outside it.
    config = version.config
    named = (collection for collection in config.all_collections if collection.name == name)
    paths = (path for collection in named for path in paths_held_by(version, collection))
    return [path for path in paths if not config.exclude.matches(path)]


def append_only_files(version: Version) -> list[str]:
    logs = (collection for collection in version.config.all_collections if collection.append_only)
    return sorted(
        {path for log in logs for path in paths_held_by(version, log) if version.config.includes(path)}
    )


def contracts_of(config: Config, path: str) -> list[Contract]:
    """Return the terms that a file's entries are held to."""
    contracts = [collection.contract_for(path) for collection in config.collections_of(path)]
    if rotated_from(path) and any(contract.shape != "file" for contract in contracts):
        # What is asked of the live note as a whole, such as front matter, stays with it.
        contracts = [contract for contract in contracts if contract.shape != "file"]
    if config.require and is_plain_note(path):
        contracts.append(Contract("file", None, config.require))
    return contracts


def entries_in(config: Config, path: str, document: Document, shape: Shape) -> list[Entry]:
    """Return the entries of a file that parse."""
    if document.format != "markdown":
        return document.records
    return MarkdownEntries(document.note, config.aliases, find_date(posixpath.basename(path))).of_shape(shape)


def breaches_in(config: Config, path: str, document: Document) -> list[Breach]:
    """Return the ways in which a file's entries fail their contracts."""
    breaches: list[Breach] = []
    for contract in contracts_of(config, path):
        declared = None
        if document.format == "markdown":
            matter = document.note.front_matter
            declared = (matter.data or {}) if contract.shape == "file" else {}
            if contract.shape == "file" and matter.flaw and matter.last:
                contract = contract._replace(schema=None)
        for entry in entries_in(config, path, document, contract.shape):
            breaches += contract.breaches(entry, config.aliases, declared)
    return list(dict.fromkeys(breaches))


def lacks_entries(config: Config, path: str, document: Document) -> bool:
    """Tell whether a note has text below its title, but none in the shape that its collection names."""
    if document.format != "markdown":
        return False
    blocks = document.note.blocks

    def has_entries(shape: Shape) -> bool:
        if shape == "file" or (shape == "row" and blocks.tables):
            return True
        return bool(entries_in(config, path, document, shape))

    return len(blocks.prose) > 2 and not all(has_entries(shape) for shape, _, _ in contracts_of(config, path))


def _list_paths(version: Version, collection: Collection) -> list[str]:
    config, snapshot = version.config, version.snapshot
    archives = snapshot.paths_containing("archive/")
    found = {*collection.files.among(snapshot), *filter(collection.holds, archives)}
    if collection not in config.collections:
        found = {path for path in found if collection in config.collections_of(path)}
    return sorted(found - snapshot.links_and_submodules)
