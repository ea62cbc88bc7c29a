import pytest

from tastelab.errors import UserError
from tastelab.gradebook.roster import read_roster, sections_in


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "roster.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_roster(path).people

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Name,SID,Email,Section\nBêta Dummy,007,b@example.edu,A1\n",
        "\ufeffName;SID;Email;Section\r\nBêta Dummy;007;b@example.edu;A1\r\n;;;\r\n",
        'List\n\nSECTION\tE-mail\tStudent ID\tFull name\nA1\tb@example.edu\t="007"\tBêta Dummy',
        'Name , ID, Email, Section,\n"Dummy, Bêta", \'007, "b@example.edu" , A1,\n',
        "First Name,Last Name,SID,Email,Sections,Role\n"
        "Bêta,Dummy,007,b@example.edu,A1,Student\nStaff,Dummy,1,s@example.edu,A1,TA\n",
        "First name,Surname,ID number,Email address,Section\nBêta,Dummy,007,b@example.edu,A1\n",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,5\n"Dummy, Bêta",31,007,b@example.edu,A1,5\n'
        '"Student, Test",32,,0a1b,A1,\n',
    ],
)
def test_each_layout_gives_the_same_student(read, text):
    [person] = read(text)
    assert person.words == ["beta", "dummy"]
    assert (person.id, person.email, person.section) == ("007", "b@example.edu", "A1")


def test_only_canvas_s_own_file_gives_canvas_ids(read):
    [plain] = read("Student,ID,Section\nA Dummy,31,A1\n")
    [canvas] = read("Student,ID,Section\nPoints Possible,,\nA Dummy,31,A1\n")
    assert (plain.id, plain.canvas_id, canvas.id, canvas.canvas_id) == ("31", "", "", "31")


def test_a_spreadsheets_decimal_points_and_total_row_are_not_read_as_data(read):
    [person] = read("Student,ID,SIS User ID,Quiz\nA Dummy,31.0,7.0,4\nTotal,,,4\n")
    assert (person.canvas_id, person.id) == ("31", "7")


def test_a_student_listed_for_two_sections_is_one_student(read):
    [person] = read("Name,SID,Section\nA Dummy,1,Lecture\nA Dummy,1,Lab B1\n")
    assert sections_in(person.section, ["A1", "B1", "B"]) == ["B1"]


def test_a_list_of_names_alone_keeps_namesakes(read):
    assert len(read("Name\nA Dummy\nA Dummy\nB Dummy\n")) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\0\0\0\0 an old .xls", "neither text nor an .xlsx"),
        (b"PK\3\4 cut short", "not a sound .xlsx"),
        ("", "no column headed"),
        ("A Dummy,1\n", "no column headed"),
        ("Name,SID\n", "no students"),
        ("Name,SID\nA Dummy,1.23E+08\n", "line 2: a spreadsheet has rounded"),
        ("Name,SID\nA Dummy,1\nB Dummy,1\n", "line 3: B Dummy has the same id"),
        ("Name,SID\nDummy, A,1\n", "line 2 has more cells"),
        ('Name,SID\n"A Dummy,1\nB Dummy,2\n', "line 2 .*quote"),
    ],
)
def test_a_roster_that_would_be_misread_is_refused(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
