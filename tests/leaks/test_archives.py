"""Leaks inside archives, office documents and other binary files."""

import bz2
import gzip
import io
import json
import lzma
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.repo import passes, refusal

from memtend.leaks import archives

RESIDENT = Fakes().resident_number()
LEAK = f"# Old\n\n- The mirror takes {TOKEN}\n".encode()
PDF = b"%PDF-1.4\n1 0 obj <</Filter /FlateDecode>>\n"
SELECT = ("--select", "credential,personal-data")


def zipped(files, method=zipfile.ZIP_DEFLATED, comment=b""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.comment = comment
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return packed.getvalue()


def word(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def paragraph(*runs):
    return "<w:p>" + "".join(f"<w:r><w:t>{each}</w:t></w:r>" for each in runs) + "</w:p>"


def sheet(*rows):
    """Write a workbook as Excel does: with shared strings, and without its empty cells."""
    strings = [cell for row in rows for cell in row if cell]
    cells = (
        "".join(
            f'<c r="{column}{number}" t="s"><v>{strings.index(cell)}</v></c>'
            for column, cell in zip("ABC", row, strict=False)
            if cell
        )
        for number, row in enumerate(rows, 1)
    )
    data = "".join(f"<row>{each}</row>" for each in cells)
    return zipped(
        {
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
            "xl/sharedStrings.xml": "<sst>"
            + "".join(f"<si><t>{each}</t></si>" for each in strings)
            + "</sst>",
        }
    )


PACKED = {
    "a.zip": zipped({"old/notes.md": LEAK}),
    "stored.zip": zipped({"notes.md": b"Fine.\n" * 4000 + LEAK}, zipfile.ZIP_STORED),
    "lzma.zip": zipped({"notes.md": LEAK}, zipfile.ZIP_LZMA),
    "a.tar": tarred({"notes.md": b"Fine.\n" * 4000, "inner.zip": zipped({"notes.md": LEAK})}),
    "a.tgz": tarred({"notes.md": LEAK}, "w:gz"),
    "a.tar.xz": tarred({"notes.md": LEAK}, "w:xz"),
    "notes.md.gz": gzip.compress(LEAK),
    "notes.bz2": bz2.compress(LEAK),
    "notes.xz": lzma.compress(LEAK),
    "notes.lzma": lzma.compress(LEAK, lzma.FORMAT_ALONE),
    "joined.tar": tarred({"a.md": b"Fine.\n"}) + tarred({"notes.md": LEAK}),
    "program.pyz": b"#!/usr/bin/env python3\n" + zipped({"notes.md": LEAK}),
    "comment.zip": zipped({"a.md": "Fine.\n"}, comment=LEAK),
    "old.doc": b"\xd0\xcf\x11\xe0" + bytes(600) + f"It takes {TOKEN}".encode("utf-16-le") + bytes(90),
    "named-wrong.json": zipped({"notes.md": LEAK}),
    "nested.zip": zipped({"b.tar.gz": tarred({"c.zip": zipped({"notes.md": LEAK})}, "w:gz")}),
    "wide.zip": zipped({"notes.txt": f"비밀번호: {PASSWORD}\n".encode("utf-16")}),
    "name.zip": zipped({f"{TOKEN}.md": "Fine.\n"}),
    "password.zip": zipped({"notes.md": f"The NAS password is {PASSWORD}\n"}),
    "login.md.gz": gzip.compress(f"Log in as admin / {PASSWORD}\n".encode()),
    "id.zip": zipped({"staff.csv": f"kim,{RESIDENT}\n"}),
    "cut.docx": word(paragraph("It takes ", TOKEN[:9], TOKEN[9:])),
    "label.docx": word(paragraph("Password: ", PASSWORD) + paragraph("Keep it safe")),
    "table.docx": word(
        f"<w:tbl><w:tr><w:tc>{paragraph('Password')}</w:tc><w:tc>{paragraph(PASSWORD)}</w:tc></w:tr></w:tbl>"
    ),
    "logins.xlsx": sheet(["Logins"], ["Site", "User", "Password"], ["NAS", "", PASSWORD]),
    "a.pptx": zipped({"ppt/slides/slide1.xml": f"<sld><p><t>{TOKEN[:9]}</t><t>{TOKEN[9:]}</t></p></sld>"}),
    "a.odt": zipped({"content.xml": f"<d><p>パスワードは<span>{PASSWORD}</span>です</p></d>"}),
}


def test_a_packed_leak_is_found_once_and_never_shown(folder):
    findings = folder.write(PACKED).check(*SELECT).findings
    assert sorted((found.path, found.severity) for found in findings) == sorted(
        (name, "error") for name in PACKED
    )
    assert not any(value in repr(findings) for value in (TOKEN[4:], PASSWORD, RESIDENT[7:]))


@pytest.mark.parametrize(
    "content",
    [
        zipped({"notes.md": "The NAS password is in the safe.\n", "photo.png": bytes(range(256)) * 99}),
        zipped({"node_modules/a/README.md": f"The password is {PASSWORD}\n"}),
        zipped({"test_login.py": f"password = '{PASSWORD}'\n"}),
        zipped({"xl/workbook.xml": f'<workbookProtection workbookPassword="{Fakes().digits(4)}"/>'}),
        gzip.compress(f"1,{Fakes().card()},2\n".encode()),
        sheet(["Site", "Password", "Plan"], ["NAS", "", "Premium2024"]),
        zipped({}),
    ],
    ids=["notes", "installed", "test", "markup", "numbers", "sheet", "empty"],
)
def test_a_look_alike_passes(folder, content):
    report = folder.write({"a.bin": content}).check(*SELECT)
    assert (report.findings, report.why_skipped("credential")) == ([], "")


def test_the_gates_refuse_it_say_where_and_cache_no_value(armed):
    text = refusal(armed.try_commit({"backup.zip": zipped({"old/notes.md": LEAK, f"{TOKEN}.md": ""})}))
    assert "a GitHub token is inside this file, in `old/notes.md`, on line 3" in text
    armed.commit()
    armed.commit({"backup.zip": None})
    assert "backup.zip:1:1: error credential" in refusal(armed.push())
    assert TOKEN[4:].encode() not in b"".join(each.read_bytes() for each in armed.root.rglob("facts-*"))


def test_it_stays_old_in_an_archive_that_is_made_again(repo):
    repo.commit({"backup.zip": zipped({"notes.md": LEAK})})
    assert not repo.gate({"backup.zip": zipped({"notes.md": LEAK, "b.md": "B"})}).only.new
    assert repo.gate({"backup.zip": zipped({"notes.md": LEAK, "b.md": Fakes(1).token()})}).code == 1


def test_in_an_excluded_archive_only_tokens_count(folder):
    folder.write(
        {".memtend.yaml": "exclude: ['*.zip']\n", **{k: PACKED[k] for k in ("a.zip", "password.zip")}}
    )
    assert folder.check(*SELECT).only.path == "a.zip"


def test_a_token_in_a_database_is_found(folder):
    with closing(sqlite3.connect(folder.root / "notes.db")) as database, database:
        database.execute("CREATE TABLE notes (text)")
        database.execute("INSERT INTO notes VALUES (?)", [json.dumps({"token": TOKEN, "password": PASSWORD})])
    assert folder.check(*SELECT).only.message.startswith("a GitHub token is inside this file (")


def _layers(number):
    return gzip.compress(_layers(number - 1)) if number else LEAK


def _encrypted():
    content = bytearray(zipped({"locked.md": "Fine.\n"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (_layers(archives.MOST_LAYERS + 1), "packed more than 5 layers deep"),
        (gzip.compress(bytes(2**18)), "unpacks to more than 128 MiB"),
        (zipped(dict.fromkeys("abcdefghijk", "")), "more than 10,000 files"),
        (_encrypted(), "it is encrypted"),
        (PACKED["a.zip"][:-30], "it is damaged"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "cannot open 7z"),
        (b"# v2 git bundle\n", "cannot open a git bundle"),
        (PDF, "a PDF's compressed text"),
        (zipped({"contract.pdf": PDF}), "a PDF's compressed text"),
    ],
    ids=["deep", "large", "many", "encrypted", "damaged", "7z", "bundle", "PDF", "packed PDF"],
)
def test_what_is_not_searched_is_listed(folder, monkeypatch, content, reason):
    monkeypatch.setattr(archives, "MOST_BYTES", 2**17)
    monkeypatch.setattr(archives, "MOST_MEMBERS", 10)
    assert reason in folder.write({"backup.bin": content}).check(*SELECT).why_skipped("credential")


def test_it_is_listed_at_each_gate(armed):
    for text in (passes(armed.try_commit({"backup.bin": _encrypted()})), passes(armed.push())):
        assert "skipped credential: `backup.bin`: not searched in full" in text


def test_what_lies_within_the_limits_is_still_searched(folder, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 2**17)
    large = bytes(2**18)
    files = {
        "a.zip": zipped({"large.bin": large, "notes.md": LEAK}),
        "b.tgz": tarred({"notes.md": LEAK, "large.bin": large}, "w:gz"),
        "c.gz": gzip.compress(LEAK)[:-8],
        "d.gz": _layers(archives.MOST_LAYERS),
    }
    assert [each.path for each in folder.write(files).check(*SELECT).findings] == list(files)
