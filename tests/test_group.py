"""The group cell as people type it. Everyone here is invented."""

import random

import pytest

from tastelab.checks.group import MAX_MEMBERS, Member, doubts, group_text, read_members

ADA, CHEN = Member("Ada Quillon", "1001"), Member("Chen Brandel", "1002")


def read(*cells):
    return read_members(group_text(cells))


def quoted(typed):
    """A slash with spaces around it stands for a new line."""
    return 'group = """\n{}\n"""'.format(typed.replace(" / ", "\n"))


@pytest.mark.parametrize(
    "typed",
    [
        "Ada Quillon, 1001 / Chen Brandel, 1002",
        "Full Name, student ID or email / Ada Quillon, 1001 / Chen Brandel, 1002",
        *(
            f"{heading} / Ada Quillon, 1001 / Chen Brandel, 1002"
            for heading in (
                *("Group 14", "Group #14:", "GROUP NO. 3", "Team B", "Table 7, Section A1"),
                *("Team Blue Herons", "Group name: Blue Herons", "Group members:", "Name, ID"),
                *("Date: 2026-11-03", "TA: Max Ortiz", "Section: Tuesday", "Lab 9", "-----"),
            )
        ),
        "Student 1: Ada Quillon, 1001 / Student 2: Chen Brandel, 1002",
        "Member 1 - Ada Quillon - 1001 / Member 2 - Chen Brandel - 1002",
        "Partner #1 Ada Quillon 1001 / Partner #2 Chen Brandel 1002",
        "Full Name: Ada Quillon / Student ID: 1001 / Full Name: Chen Brandel / Student ID: 1002",
        "Name 1: Ada Quillon / ID 1: 1001 / Name 2: Chen Brandel / ID 2: 1002",
        "Name: Ada Quillon ID: 1001 / Name: Chen Brandel Student number 1002",
        "Nombre: Ada Quillon / Matrícula: 1001 / Nombre: Chen Brandel / Matrícula: 1002",
        "First Name: Ada / Last Name: Quillon / ID: 1001 / Chen Brandel, Roll No: 1002",
        "Student A: Ada Quillon, 1001 / Student B: Chen Brandel, 1002 / Student C: N/A",
        "Full Name: Ada Quillon, student ID or email: 1001 / Chen Brandel, 1002, +1 555 0100",
        "Names: Ada Quillon, Chen Brandel / IDs: 1001, 1002",
        "Ada Quillon and Chen Brandel, 1001 and 1002",
        "Ada Quillon / 1001 /  / Chen Brandel / 1002",
        "1001 / Ada Quillon / 1002 / Chen Brandel",
        "Group 7 - Table B / Ada Quillon, 1001, Nov 3 2026 / w/ Chen Brandel, 1002",
        "1001 Ada Quillon / 1002-Chen Brandel",
        "1. Ada Quillon (1001) / 2) Chen Brandel [1002]",
        "1 Ada Quillon 1001 / 2 Chen Brandel 1002",
        "- Ada Quillon: 1001 / • Chen Brandel\t1002",
        "Ada Quillon-1001 / Chen Brandel_1002",
        "Ada Quillon1001 / Chen Brandel #1002",
        "Ada Quillon, 1001, Chen Brandel, 1002",
        "Ada Quillon 1001/Chen Brandel 1002",
        "Ada Quillon (SID: 1001), and Chen Brandel (SID 1002).",
        "Group 14: Ada Quillon, 1001; Chen Brandel, 1002",
        "| Name | ID | / |---|---| / | Ada Quillon | 1001 | / | Chen Brandel | 1002 |",
        "Ada Quillon，１００１ / Chen\u00a0Brandel、1002",
        "Ada Quillon, 1001, A1 / Chen Brandel, 1002, Section A1",
        "Ada Quillon, aquillon, 1001 / Chen Brandel, 1002, cbrandel",
        '"Ada Quillon, 1001", / "Chen Brandel, 1002"',
        "`Ada Quillon, 1001` / <Chen Brandel>, <1002>",
        'Ada "Addie" Quillon, 1001 / Chen (Kevin) Brandel, 1002',
        "Ada Quillon, 1001\r / Chen Brandel, 1002\r",
    ],
)
def test_labels_and_layout_make_no_difference(typed):
    assert read(quoted(typed)) == [ADA, CHEN]


@pytest.mark.parametrize(
    "cell",
    [
        'group = "Ada Quillon, 1001"\n"Chen Brandel, 1002"',
        'group = """Ada Quillon, 1001"""\n"""Chen Brandel, 1002"""',
        'group = """Ada Quillon, 1001""" """Chen Brandel, 1002"""',
        'group = """Ada Quillon, 1001"""\ngroup = """Chen Brandel, 1002"""',
        'group = "Ada Quillon, 1001"\ngroup += "\\nChen Brandel, 1002"',
        'group = "Ada Quillon, 1001"\ngroup2 = "Chen Brandel, 1002"',
        "group = [\n    'Ada Quillon, 1001',  # me\n    'Chen Brandel, 1002'\n]\nprint(group)",
        'group = [("Ada Quillon", 1001), ("Chen Brandel", 1002)]',
        'group = {"Ada Quillon": 1001, "Chen Brandel": "1002"}',
        'group = [{"name": "Ada Quillon", "id": 1001}, {"name": "Chen Brandel", "id": 1002}]',
        'group: str = f"""\nAda Quillon, 1001\nChen Brandel, 1002\n""".strip()',
        'group = """Ada Quillon, 1001\nChen Brandel, 1002""',
        "Group = “““\nAda Quillon, 1001\nChen Brandel, 1002\n”””",
        "group = Ada Quillon, 1001\nChen Brandel, 1002",
        'group = """\n"""\nAda Quillon, 1001\n# Chen Brandel, 1002\nx = 3',
        '# Run this cell 1 time\ngroup = """\nAda Quillon, 1001\n"""\nChen Brandel, 1002',
        quoted("Ada Quillon, 1001 / Chen Brandel, 1002") + '\ngrader.check("q1")\nname = "Lab 9"',
        quoted("Ada Quillon, 1001 / Chen Brandel, 1002") + '\nplt.title("Top Movies 1999")',
    ],
)
def test_the_python_around_the_names_makes_no_difference(cell):
    assert read(cell) == [ADA, CHEN]


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        (
            "Ada Quillon, U 1234 5678 / Chen Brandel, 2021/CS/045",
            [("Ada Quillon", "U 1234 5678"), ("Chen Brandel", "2021/CS/045")],
        ),
        (
            "Ada Quillon, BSCS-21-045 / CHEN LI 12.345.678",
            [("Ada Quillon", "BSCS-21-045"), ("CHEN LI", "12.345.678")],
        ),
        (
            "Ada Quillon, aquillon / chen brandel (cbrandel) / Max Ortiz mortiz / Jo Tate | jt42",
            [
                *(("Ada Quillon", "aquillon"), ("chen brandel", "cbrandel")),
                *(("Max Ortiz", "mortiz"), ("Jo Tate", "jt42")),
            ],
        ),
        ("Quillon, Ada | Brandel, Chen", [("Quillon, Ada",), ("Brandel, Chen",)]),
        ("Quillon, Ada, Brandel, Chen", [("Quillon, Ada",), ("Brandel, Chen",)]),
        ("Ada Quillon, Chen Brandel", [("Ada Quillon",), ("Chen Brandel",)]),
        ("Sid Patel / Ada Quillon", [("Sid Patel",), ("Ada Quillon",)]),
        ("Sid, 1003 / Ida No, 1004", [("Sid", "1003"), ("Ida No", "1004")]),
        ("Ada Quillon, 1001 / Chen Brandel", [("Ada Quillon", "1001"), ("Chen Brandel",)]),
        ("Ada Quillon, 1001 / chen@x.edu", [("Ada Quillon", "1001"), ("", "", "chen@x.edu")]),
        ("Ada Quillon / 1001 / quillon7@x.edu", [("Ada Quillon", "1001", "quillon7@x.edu")]),
        ("1001 / 1002", [("", "1001"), ("", "1002")]),
        ("van der Berg, Anna Lena, 7", [("van der Berg, Anna Lena", "7")]),
        ("Max Ortiz, Jr., 0042", [("Max Ortiz, Jr.", "0042")]),
        ("Tést O'Oné-Two (SID: 7), o'one@x.edu", [("Tést O'Oné-Two", "7", "o'one@x.edu")]),
        ("陈伟 1002 / 李娜1003", [("陈伟", "1002"), ("李娜", "1003")]),
        ("aquillon, Ada Quillon", [("Ada Quillon", "aquillon")]),
        ("Tran, My, Reg. No. FA21-BCS-001", [("Tran, My", "FA21-BCS-001")]),
        ("Kim In Su, ١٠٠٢ / Ali s/o Rahman", [("Kim In Su", "١٠٠٢"), ("Ali s/o Rahman",)]),
        (
            "Jo Tate, student1@x.edu / team7@x.edu",
            [("Jo Tate", "", "student1@x.edu"), ("", "", "team7@x.edu")],
        ),
        ("Martinez Lopez, Martin", [("Martinez Lopez, Martin",)]),
        ("Simulated Student A, 0000001", [("Simulated Student A", "0000001")]),
    ],
)
def test_names_ids_and_logins_of_every_shape_are_kept_whole(typed, members):
    assert read(quoted(typed)) == [Member(*member) for member in members]


@pytest.mark.parametrize(
    ("cell", "doubted"),
    [
        (quoted("Ada Quillon Chen Brandel"), "Ada Quillon Chen Brandel"),
        (quoted("Blue Herons / Ada Quillon, 1001 / Chen Brandel, 1002"), "Blue Herons"),
        (quoted("Ada Quillon, 1001 / I worked alone"), "I worked alone"),
        (quoted("Group: Blue Herons / Ada Quillon, 1001"), "Blue Herons"),
        (quoted("Gruppe 3 / Ada Quillon / Chen Brandel"), "Gruppe 3"),
        (quoted("CS 189 Fall 2026 / Ada Quillon, 1001"), "Fall 2026"),
        (quoted("Ada Quillon, 1001") + '\ngroup = ["Science Fiction"]', "Science Fiction"),
        (quoted("A1 / Ada Quillon / Chen Brandel"), "A1"),
        (quoted("Ada Quillon, 1001, Computer Science"), "Computer Science"),
        (quoted("Ada Quillon, 1001 / Max Ortiz was absent, 1015"), "Max Ortiz was absent, 1015"),
        (quoted("Ada Quillon, 1001") + "\n# Max Ortiz, 1015", "Max Ortiz, 1015"),
    ],
)
def test_a_guess_is_marked_as_one(cell, doubted):
    [doubt] = doubts(cell)
    assert f"“{doubted}”" in doubt


def test_only_cells_that_give_text_to_group_are_read():
    cell = quoted("Ada Quillon, 1001")
    code = ["group = train[mask]", "group = [1, 2]", "def f():\n    group = 'Max Ortiz, 1015'"]
    assert read(*code, cell, cell, quoted("Chen Brandel, 1002")) == [ADA, CHEN]
    assert read(quoted("")) == read(*code) == []


def test_a_list_that_is_too_long_is_cut_with_a_doubt():
    members = read(quoted(" / ".join(f"Ada Quillon, {1000 + n}" for n in range(50))))
    assert [bool(member.doubt) for member in members] == [False] * MAX_MEMBERS + [True]


def test_no_text_makes_the_reader_fail_or_return_an_empty_member():
    rng = random.Random(0)
    parts = [*"\n,:;|/()[]#'\"@.-= ", '"""', "group = ", "Ada", "ID", "1001", "a@b.edu", "and"]
    for _ in range(500):
        members = read('group = "' + "".join(rng.choices(parts, k=30)))
        assert all(map(str, members))
