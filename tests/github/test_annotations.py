"""`check --format github`."""

from support.repo import passes, refusal
from support.runner import workflow_commands
from support.samples import linux_only


def annotations(repo, *arguments):
    return workflow_commands(refusal(repo.memtend("check", "--format", "github", *arguments)))


def test_new_findings_are_annotated_at_their_place(repo):
    repo.commit({"old.md": "[a](gone.md)\n", "MEMORY.md": "[a](old.md)\n"})
    assert workflow_commands(passes(repo.memtend("check", "--format", "github", "--base", "HEAD"))) == []
    error, warning = annotations(repo.write({"노트.md": "A\n\nSee [it](100%25.md)\n"}), "--base", "HEAD")
    assert error.properties == {
        "file": "노트.md",
        "line": "3",
        "col": "5",
        "title": "memtend broken-reference",
    }
    assert error.data.startswith("노트.md:3: `100%")
    assert (error.name, len(error.data.split("\n")), warning.name) == ("error", 2, "warning")


def test_what_is_past_githubs_limit_is_counted_and_logged(repo):
    repo.write({f"{number:02}.md": f"[a](none{number}.md)\n" for number in range(12)})
    output = refusal(repo.memtend("check", "--format", "github"))
    assert [each.data for each in workflow_commands(output)][9:] == ["3 more are in the log."]
    assert "\n11.md:1:1: error broken-reference" in output


@linux_only
def test_no_name_or_content_makes_a_command(repo):
    names = [
        "::stop-commands::a.md",
        "a\n::add-mask::b.md",
        "b\r::warning::c.md",
        "c,line=9::%0A.md",
        " ::debug::.md",
    ]
    content = "[a](<##[add-mask]%0A::notice::b.md>)\n"
    repo.write({**dict.fromkeys(names, content), ".memtend.yaml": "rules: {portable-name: off}\n"})
    commands = annotations(repo)
    assert [(each.name, each.properties["file"], each.properties["line"]) for each in commands] == [
        ("error", name, "1") for name in sorted(names)
    ]
    repo.write({f"{prefix}{number}.md": content for number in range(12) for prefix in ("  ", "##[error]")})
    for arguments in ((), ("--verbose",)):
        assert [each.name for each in annotations(repo, *arguments)] == ["error"] * 10
    for form in ("sarif", "json", "text"):
        assert workflow_commands(refusal(repo.memtend("check", "--format", form))) == []
