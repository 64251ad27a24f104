import pytest

INDEX = "- [Deploys](deploys.md)\n"


def unindexed(repo, files):
    return [each.path for each in repo.write(files).check("--select", "unindexed-note").findings]


@pytest.mark.parametrize("index", ["MEMORY.md", "INDEX.md"])
def test_a_note_beside_its_index_is_a_warning_whose_remedy_works(repo, index):
    report = repo.write({f"m/{index}": INDEX, "m/deploys.md": "Daily.\n", "m/my vpn.md": "First.\n"}).check()
    assert (report.code, report.brief) == (0, ["m/my vpn.md:1 warning unindexed-note"])
    assert repo.append(f"m/{index}", report.only.remedy.split("`")[3] + "\n").check().brief == []


def with_notes(*names):
    """Return an index of four notes, and others that it does not name."""
    listed = ["deploys.md", "backups.md", "dns.md", "mail.md"]
    return {"MEMORY.md": "".join(f"- [it]({name})\n" for name in listed)} | dict.fromkeys(
        [*listed, *names], "Text.\n"
    )


@pytest.mark.parametrize("place", ["MEMORY.md", "deploys.md"])
def test_any_reference_leads_to_a_note_directly_or_through_another(repo, place):
    repo.write(with_notes("a.md", "b.md", "c.md", "d.md"))
    assert unindexed(repo.append(place, "\n[it](a.md) [[b]] `c.md`\n\nVPN: → d.md\n"), {}) == []


def test_a_struck_or_hidden_reference_leads_nowhere(repo):
    repo.write(with_notes("vpn.md"))
    repo.append("MEMORY.md", "\n~~[it](vpn.md)~~ <!-- [it](vpn.md) -->\n\n```\nvpn.md\n```\n")
    assert unindexed(repo, {}) == ["vpn.md"]


def test_notes_that_only_cite_each_other_are_not_reached(repo):
    assert unindexed(repo, with_notes() | {"a.md": "[[b]]\n", "b.md": "[[a]]\n"}) == ["a.md", "b.md"]


def test_an_index_answers_only_for_the_folders_that_it_links_into(repo):
    notes = dict.fromkeys(["topics/a.md", "topics/b.md", "docs/guide.md", "topics/sub/c.md"], "Text.\n")
    assert unindexed(repo, {"MEMORY.md": "[a](topics/a.md)\n", **notes}) == ["topics/b.md"]


def test_the_nearest_index_answers(repo):
    files = {"MEMORY.md": "[b](t/b.md)\n", "t/INDEX.md": "[a](a.md)\n", "t/a.md": "A\n", "t/b.md": "B\n"}
    assert repo.write(files).check().only.message == "`t/INDEX.md` does not lead to this note"


def test_entry_files_and_readmes_need_no_index(repo):
    others = dict.fromkeys(["deploys.md", "README.md", "CLAUDE.md", "AGENTS.md"], "Text.\n")
    assert unindexed(repo, {"MEMORY.md": INDEX, **others}) == []


def test_the_memory_of_an_openclaw_workspace_is_no_index(repo):
    repo.write({"MEMORY.md": INDEX, **dict.fromkeys(["SOUL.md", "deploys.md", "vpn.md"], "Text.\n")})
    report = repo.check()
    assert report.brief == []
    assert "no `MEMORY.md`" in report.why_skipped("unindexed-note")


def test_dropping_a_line_of_the_index_is_new_though_the_note_is_untouched(repo):
    repo.commit({"MEMORY.md": INDEX + "- [VPN](vpn.md)\n", "deploys.md": "Daily.\n", "vpn.md": "First.\n"})
    assert repo.gate({"MEMORY.md": INDEX}).new == ["vpn.md:1 warning unindexed-note"]


def test_wiping_the_index_is_noticed(repo):
    repo.commit({"MEMORY.md": "[a](a.md)\n", "a.md": "A\n"})
    assert "a.md:1 warning unindexed-note" in repo.gate({"MEMORY.md": "# Index\n"}).new


def test_the_way_may_pass_through_one_note_that_is_not_checked(repo):
    links = {"m/MEMORY.md": "a.md", "m/a.md": "../docs/one.md", "docs/two.md": "../m/far.md"}
    files = {path: f"[next]({target})\n" for path, target in links.items()}
    files |= {"docs/one.md": "[a](two.md) [b](../m/near.md)\n", "m/near.md": "N\n", "m/far.md": "F\n"}
    files |= {"m/MEMORY.md": "[a](a.md) [b](b.md)\n", "m/b.md": "B\n"}
    assert repo.write(files).check().findings == []
    assert repo.write({".memtend.yaml": "include: [m/]\n"}).check().brief == [
        "m/far.md:1 warning unindexed-note"
    ]


def test_an_index_that_picks_a_few_notes_is_no_catalogue(repo):
    notes = {f"{number}.md": "Text\n" for number in range(15)}
    repo.commit({**notes, "INDEX.md": "".join(f"- [it]({name})\n" for name in notes)})
    assert {each.severity for each in repo.gate({"INDEX.md": "- [it](0.md)\n"}).findings} == {"warning"}
    repo.commit()
    assert repo.gate({"new.md": "Text\n"}).new == []


@pytest.mark.parametrize("config", ["budgets: {/MEMORY.md: {lines: 200}}\n", "agents: [claude]\n"])
def test_the_remedy_works_when_the_index_is_full(repo, config):
    lines = "".join(f"- Line {number}\n" for number in range(199))
    repo.commit(
        {".memtend.yaml": config, "MEMORY.md": f"[Deploys](deploys.md)\n{lines}", "deploys.md": "Daily.\n"}
    )
    (remedy,) = (each.remedy for each in repo.gate({"vpn.md": "First.\n"}).findings if each.new)
    _, _, _, place, _, line, _ = remedy.split("`")
    assert repo.append(place, f"{line}\n").gate().new == []


@pytest.mark.parametrize(
    "index", ["# Memory index\n", "- [Deploys](deploys.md)\n"], ids=["blank", "selection"]
)
def test_remember_lists_its_new_note_even_in_an_index_that_asks_for_none(repo, index):
    repo.commit({"m/MEMORY.md": index} | dict.fromkeys(["m/deploys.md", "m/dns.md", "m/mail.md"], "Text.\n"))
    assert repo.check().findings == []
    repo.memtend("remember", "Connect before the export", "--agent", "claude", "--topic", "vpn")
    assert repo.read("m/MEMORY.md").endswith("- [vpn](vpn.md)\n")
