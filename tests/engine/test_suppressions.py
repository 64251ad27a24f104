import pytest

COMMENT = "<!-- memtend: disable-next-line broken-reference -- made at night -->\n"
BROKEN = "[it](none.md)\n"


@pytest.mark.parametrize("between", ["", "\n"])
def test_a_comment_silences_the_next_line_and_is_counted(folder, between):
    report = folder.write({"a.md": COMMENT + between + BROKEN}).check()
    assert (report.brief, report.suppressed) == ([], 1)


@pytest.mark.parametrize("text", [BROKEN + BROKEN, "[one](none.md) [two](other.md)\n"])
def test_it_silences_one_finding_only(folder, text):
    report = folder.write({"a.md": COMMENT + text}).check()
    assert (report.only.rule, report.suppressed) == ("broken-reference", 1)


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("disable-next-line broken-reference", "gives no reason"),
        ("disable-next-line broken-ref -- why", "Did you mean `broken-reference`?"),
        ("disable broken-reference -- why", "not one that memtend knows"),
        ("disable-next-line syntax -- why", "no `syntax` finding"),
    ],
)
def test_a_comment_that_silences_nothing_says_why(folder, comment, words):
    report = folder.write({"a.md": f"<!-- memtend: {comment} -->\n{BROKEN}"}).check()
    assert report.brief == ["a.md:1 warning unused-suppression", "a.md:2 error broken-reference"]
    assert words in report.findings[0].message + report.findings[0].remedy


def test_a_comment_is_not_unused_because_its_rule_did_not_run(folder):
    assert folder.write({"a.md": COMMENT + BROKEN}).check("--select", "unused-suppression").brief == []


def test_an_example_of_a_comment_is_not_one(folder):
    report = folder.write({"a.md": f"```\n{COMMENT}```\n`{COMMENT.strip()}`\n{BROKEN}"}).check()
    assert report.brief == ["a.md:5 error broken-reference"]


def test_removing_a_comment_brings_its_finding_back_as_new(repo):
    repo.commit({"a.md": COMMENT + BROKEN})
    assert repo.gate({"a.md": BROKEN}).code == 1


def test_allow_takes_any_finding_by_its_fingerprint(folder):
    fingerprint = folder.write({"a.jsonl": "{\n"}).check().only.fingerprint
    report = folder.write(
        {".memtend.yaml": f"allow: [{{fingerprint: {fingerprint}, reason: A sample}}]\n"}
    ).check()
    assert (report.brief, report.suppressed) == ([], 1)
