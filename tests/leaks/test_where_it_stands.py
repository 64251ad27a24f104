"""Leaks in files' names, in files that the config leaves out, and in the files of an app."""

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.repo import refusal

RESIDENT = Fakes().resident_number()
GOOGLE_KEY, KEY = "AIza" + Fakes("google").text(35), Fakes("key").text(31) + "7"
NOISE = f"[a](gone.md)\nThe password is {PASSWORD}\nToken: {KEY}\n{RESIDENT}\n"
NAMES = {f"notes/메모{TOKEN}.md": TOKEN[4:], f"notes/김민수{RESIDENT}.md": RESIDENT[7:]}


def test_a_leak_in_a_name_is_never_printed(repo):
    repo.commit(dict.fromkeys(NAMES, "- The mirror is [gone](gone.md)\n"))
    for command in (
        *(("check", "--format", each) for each in ("text", "json", "github", "sarif")),
        *(("report", "--full", "--format", each) for each in ("text", "json", "markdown", "html")),
        *(("recall", "mirror", "--format", each) for each in ("text", "json")),
        ("check", "--show-files"),
        ("log",),
    ):
        printed = repo.memtend(*command).text
        assert "notes/" in printed, command
        assert not any(value in printed for value in NAMES.values()), command


def test_a_leak_in_a_name_is_never_cached(armed):
    armed.commit({"a.md": "[Gone](gone.md)\n", "notes/b.md": "- The vet opens at nine\n"})
    printed = refusal(armed.try_commit({path: f"- See [a](../a.md), {len(path)}\n" for path in NAMES}))
    armed.commit()
    armed.check()
    for number, path in enumerate(NAMES):
        armed.move(path, f"notes/{number}.md")
    armed.commit({"d.md": "[Gone](notes/none.md)\n"})
    armed.check("--base", "HEAD~")
    printed += refusal(armed.push())
    cached = b"".join(file.read_bytes().lower() for file in (armed.root / ".git").rglob("facts-*"))
    assert cached
    assert not any(value.lower().encode() in cached or value in printed for value in NAMES.values())


@pytest.mark.parametrize(
    "name",
    [
        f"{RESIDENT}.md",
        f"kim-{RESIDENT}-contract.pdf",
        f"2026-05-02-{RESIDENT}.md",
        f"scan_{RESIDENT.replace('-', '_')}.png",
        f"주민번호_{RESIDENT.replace('-', '')}.txt",
        f"{RESIDENT}/contract.md",
        "ssn-536-22-8145.md",
    ],
)
def test_an_id_is_found_as_names_are_written(folder, name):
    found = folder.write({f"people/{name}": ""}).check("--select", "personal-data").only
    assert (found.severity, found.remedy) == ("error", "Rename the file.")
    assert RESIDENT[7:] not in found.path
    assert "8145" not in found.path


@pytest.mark.parametrize(
    "name",
    [
        f"{RESIDENT[:-1]}{(int(RESIDENT[-1]) + 1) % 10}.md",
        f"{RESIDENT.replace('-', '')}.png",
        f"order-{RESIDENT}.md",
        "2026-05-02-183012.md",
        "call-536-22-8145.md",
    ],
)
def test_another_number_in_a_name_passes(folder, name):
    assert folder.write({name: ""}).check("--select", "personal-data").findings == []


@pytest.mark.parametrize("setting", ["exclude: [imported/]", "include: [memory/]"])
def test_what_the_config_leaves_out_is_searched_as_vendored_files_are(repo, setting):
    repo.commit({".memtend.yaml": f"{setting}\n", "memory/a.md": "- Fine\n"})
    assert repo.gate({"imported/old.md": f"{NOISE}{TOKEN}\n", "imported/.env": "A=1\n"}).new == [
        "imported/.env:1 error private-file",
        "imported/old.md:5 error credential",
    ]


def test_it_is_searched_in_each_commit_of_a_push(armed):
    armed.commit({".memtend.yaml": "exclude: [imported/]\n", "imported/old.md": f"{NOISE}{TOKEN}\n"})
    armed.commit({"imported/old.md": NOISE})
    text = refusal(armed.push())
    assert (text.count(": error "), "imported/old.md:5:1: error credential" in text) == (1, True)


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("ios/GoogleService-Info.plist", f"<key>API_KEY</key><string>{GOOGLE_KEY}</string>", "warning"),
        ("ios/GoogleService-Info.plist", f"bplist00\0\0\0\xff_{GOOGLE_KEY}\0", "warning"),
        ("app/google-services.json", f'{{"current_key": "{GOOGLE_KEY}"}}', "warning"),
        ("lib/firebase_options.dart", f"apiKey: '{GOOGLE_KEY}',", "warning"),
        ("app/src/main/AndroidManifest.xml", f'<meta-data android:value="{GOOGLE_KEY}"/>', "warning"),
        ("web/map.js", f"load('https://maps.googleapis.com/maps/api/js?key={GOOGLE_KEY}')", "warning"),
        ("deploy.md", f"NEXT_PUBLIC_MAPS_KEY={GOOGLE_KEY}", "warning"),
        ("deploy.md", f"VITE_SEARCH_API_KEY='{KEY}'", "warning"),
        ("deploy.md", f"GEMINI_API_KEY={GOOGLE_KEY}", "error"),
        ("deploy.md", f"VITE_CLIENT_SECRET={KEY}", "error"),
        ("deploy.md", f"NEXT_PUBLIC_GITHUB_TOKEN={TOKEN}", "error"),
        ("ios/GoogleService-Info.plist", f"<string>{TOKEN}</string>", "error"),
    ],
)
def test_only_a_key_that_is_made_to_ship_in_an_app_is_a_warning(folder, path, text, severity):
    assert folder.write({path: f"{text}\n"}).check("--select", "credential").only.severity == severity
