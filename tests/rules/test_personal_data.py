"""National ids and bank accounts. Each number is made at run time, by trying last digits."""

import json
import re
from importlib import import_module

import pytest
from support.fakes import Fakes
from support.repo import passes, refusal

from memtend.leaks.credentials import find_credentials
from memtend.leaks.finders.personal_ids import ID_FORMATS
from memtend.parse.text import digest

RESIDENT = Fakes().resident_number()
STEMS = {
    "kr.rrn": ("주민번호", "850315-204118?"),
    "cn.ric": ("身份证号", "11010519800704382?"),
    "iban": ("IBAN", "DE?? 5001 0517 5407 3249 31"),
    "jp.in_": ("マイナンバー", "4829 1057 366?"),
    "us.ssn": ("SSN", "536-41-728?"),
    "ca.sin": ("SIN", "530 471 82?"),
    "gb.nhs": ("NHS number", "485 713 620?"),
    "au.tfn": ("TFN", "647 218 35?"),
    "in_.aadhaar": ("Aadhaar", "4829 1057 366?"),
    "br.cpf": ("CPF", "518.307.264-??"),
    "mx.curp": ("CURP", "GOLM850315MDFRPR0?"),
    "es.nif": ("DNI", "482910??Z"),
    "fr.nir": ("NIR", "2 85 03 75 112 083 ??"),
    "de.idnr": ("Steuer-ID", "47 036 892 81?"),
    "it.codicefiscale": ("Codice fiscale", "BNCLRA85C55F???K"),
    "nl.bsn": ("BSN", "48291057?"),
    "pl.pesel": ("PESEL", "8503150482?"),
    "se.personnummer": ("Personnummer", "850315-482?"),
}


def number(module, *, is_valid=True):
    stem, checksums = STEMS[module][1], import_module(f"stdnum.{module}")
    gap = "?" * stem.count("?")
    tried = (stem.replace(gap, str(digits).zfill(len(gap))) for digits in range(10 ** len(gap)))
    return next((each for each in tried if checksums.is_valid(each) == is_valid), "")


def names(text):
    return [each.name for each in find_credentials(text + "\n")]


@pytest.mark.parametrize("kind", ID_FORMATS, ids=lambda each: each.module)
def test_each_id_is_found_by_its_label_and_its_checksum(kind):
    label, valid = STEMS[kind.module][0], number(kind.module)
    assert names(f"- **{label}**: {valid}") == [kind.name]
    assert names(f"| Name | {label} |\n|---|---|\n| A | {valid} |") == [kind.name]
    assert names(f"name,{label}\nA,{valid}") == [kind.name]
    assert names(f"- {label}: {number(kind.module, is_valid=False)}") == []
    assert bool(names(f"- Noted {valid} today")) == (kind.module in ("kr.rrn", "cn.ric", "iban"))


@pytest.mark.parametrize(
    "text",
    [
        f"번호는 {RESIDENT}입니다",
        f"주민등록번호 {RESIDENT.replace('-', '')}",
        f"주민번호 {RESIDENT.replace('-', ' - ')}",
        "주민번호：" + "".join(chr(ord(each) + 0xFEE0) for each in RESIDENT),
        json.dumps({"메모": f"주민번호 {RESIDENT}"}),
        "아이 주민번호 220315-3" + "0" * 6,
        *(f"외국인등록번호 850315-6{Fakes().digits(5)}{last}" for last in "12"),
        f"Pay {number('iban').replace(' ', '')} by Friday",
        f"Pay {number('iban')} EUR 30",
        f"[scan](people/scan_{RESIDENT}.pdf)",
        f"## マイナンバー\n- 長男: {number('jp.in_')}",
        f"Staff, May\n\nname;주민번호;\nA;{RESIDENT.replace('-', '')}.0;",
        f"sep=\t\nname\t주민번호\nA\t{RESIDENT.replace('-', '')}",
    ],
)
def test_as_people_type_them(text):
    assert len(names(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"법인등록번호 {RESIDENT}",
        f"At {RESIDENT.replace('-', '')} ms",
        f"backup-{RESIDENT}.tar",
        f"주민번호 {RESIDENT[:8]}******",
        f"Since then {number('ca.sin')} rows came",
        "Kim lives at 12 Sejong-daero, Seoul: 010-4821-7730",
        "マイナンバー 0000 0000 0000",
        "SSN: 123-45-6789",
        "주민번호 형식: 900101-1234567",
        f"Llamar sin falta al {number('ca.sin')}",
    ],
)
def test_a_look_alike_passes(text):
    assert names(text) == []


def test_it_blocks_is_masked_everywhere_and_can_be_allowed(repo):
    repo.commit({"급여.md": f"- 신입 주민등록번호: {RESIDENT} [x](none.md)\n"}, message=f"Add {RESIDENT}")
    found = repo.check("--select", "personal-data,credential").only
    assert (found.rule, found.severity) == ("personal-data", "error")
    for command in (["check"], ["check", "--format", "sarif"], ["log"], ["report", "--full"], ["replay"]):
        assert RESIDENT[7:] not in repo.memtend(*command).text
    entry = re.search(r"`(allow: .*?)`", passes(repo.memtend("explain", "personal-data")))[1]
    repo.write({".memtend.yaml": entry.replace("3fa1c09b2d4e", found.fingerprint) + "\n"})
    assert repo.check("--select", "personal-data").findings == []


def test_an_entry_forgotten_before_ids_were_masked_stays_forgotten(repo):
    config = "collections: {log: {files: log.md, entry: item, append_only: true}}\n"
    repo.commit({".memtend.yaml": config, "log.md": f"- Kept\n- Hire {RESIDENT}\n"})
    record = {"path": "log.md", "hash": digest(f"Hire{RESIDENT.replace('-', '')}", ""), "reason": "Private"}
    assert repo.gate({"log.md": "- Kept\n", ".memtend/forgotten.jsonl": json.dumps(record) + "\n"}).new == []


def test_a_national_id_is_refused_and_a_bank_account_is_warned_of(armed):
    assert "error personal-data" in refusal(armed.try_commit({"staff.md": f"- 주민번호 {RESIDENT}\n"}))
    armed.commit({"staff.md": f"- Rent: {number('iban')}\n"})
    assert "warning personal-data" in passes(armed.push())


def test_the_config_can_raise_bank_accounts_and_lower_ids(folder):
    folder.write({"a.md": f"- {RESIDENT}\n- {number('iban')}\n"})
    for severity in ("error", "warning"):
        folder.write({".memtend.yaml": f"rules: {{personal-data: {severity}}}\n"})
        assert [each.severity for each in folder.check().findings] == [severity] * 2
