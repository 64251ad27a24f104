"""The rule as a whole. What counts as a credential is in tests/leaks."""

import json

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.samples import episode, needs_git


@pytest.mark.parametrize("path", ["note.md", "run.sh", "data.csv", "Makefile", ".config/settings"])
def test_every_text_file_is_read(repo, path):
    finding = repo.write({path: f"One\n토큰은 {TOKEN}이다\n"}).check().only
    assert (finding.rule, finding.severity, finding.line, finding.column) == ("credential", "error", 2, 5)
    assert finding.remedy.startswith("Revoke it")


@pytest.mark.parametrize("wrapped", ["```\n{}\n```", "<!-- {} -->", "~~{}~~ (old)", "---\nkey: {}\n---"])
def test_markup_hides_nothing(repo, wrapped):
    assert repo.write({"note.md": wrapped.format(TOKEN)}).check().only.rule == "credential"


@pytest.mark.parametrize("encoding", ["cp949", "cp932", "utf-16", "utf-16-be"])
def test_the_ascii_of_another_encoding_is_still_searched(repo, encoding):
    report = repo.write({"note.md": f"日本 {TOKEN}\n".encode(encoding)}).check()
    assert sorted(each.rule for each in report.findings) == ["credential", "syntax"]


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("cp949", "비밀번호"), ("cp932", "パスワード"), ("gbk", "密码"), ("utf-16", "비밀번호")],
)
@pytest.mark.parametrize("path", ["logins.csv", "logins.txt"])
def test_a_label_is_read_in_the_encodings_of_windows(folder, encoding, label, path):
    folder.write({path: f"site,{label}\nNAS,{PASSWORD}\n".encode(encoding)})
    assert "a password is inside this file, on line 2" in folder.check("--select", "credential").only.message


def test_a_stray_nul_does_not_make_a_log_binary(repo):
    assert repo.write({"run.log": f"started\0\n{TOKEN}\n"}).check().only.rule == "credential"


@needs_git
def test_the_value_is_neither_printed_nor_cached(repo):
    repo.write(
        {
            "note.md": f"# {TOKEN}\n[it](none/{TOKEN}.md) [it](#none)\n\nThe password is {PASSWORD}\n",
            "episodes.jsonl": episode(kind=TOKEN) + episode(date=f"password: {PASSWORD}"),
            "last.jsonl": json.dumps({"key": TOKEN}),
        }
    )
    runs = [("--verbose",), ("--format", "json"), ("--fix", "--dry-run")]
    printed = "".join(repo.memtend("check", *options).text for options in runs)
    cached = b"".join(file.read_bytes() for file in (repo.root / ".git/memtend").iterdir())
    assert printed.count("credential") >= 12
    assert b"a GitHub token" in cached
    for value in (TOKEN[4:], PASSWORD):
        assert value.lower() not in printed.lower()
        assert value.lower().encode() not in cached.lower()


def test_redacting_it_passes(repo):
    repo.commit({"note.md": f"The password is {PASSWORD}\n"})
    assert repo.gate({"note.md": "The password is [redacted]\n"}).brief == []


def test_allow_covers_one_value_wherever_it_moves(repo):
    fingerprint = repo.write({"a.md": f"{TOKEN}\n"}).check().only.fingerprint
    config = f"allow: [{{fingerprint: {fingerprint}, reason: A sample}}]\n"
    repo.write({".memtend.yaml": config, "a.md": None, "b.md": f"Now {TOKEN}\nand {Fakes(1).token()}\n"})
    report = repo.check()
    assert (report.brief, report.suppressed) == (["b.md:2 error credential"], 1)
