import openpyxl
import pytest

from tastelab.errors import UserError
from tastelab.gradebook.people import Person
from tastelab.gradebook.roster import Assignment, Roster, read_roster, sections_in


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("separator", "newline"), [(",", "\r\n"), (";", "\n"), ("\t", "\r")])
@pytest.mark.parametrize("name", ["Zoë", "Jörg Müller", "Šárka O’Neil", "José Ñíguez Peña"])
def test_each_of_excels_text_forms_is_read(read, encoding, separator, newline, name):
    [person] = read(f"Name{separator}SID{newline}{name}{separator}007{newline}".encode(encoding))
    assert (person.name, person.id) == (name, "007")


def test_a_workbook_is_read_as_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for tab, name, number in (("A1", "Bêta Dummy", 7), ("B1", "李娜", 123456789012)):
        sheet = book.create_sheet(tab)
        for row in (["Class list"], [], ["Name", "SID"], [name, number], ["Total", "=SUM(B4)"]):
            sheet.append(row)
        sheet["B4"].number_format = "000"
    book.save(tmp_path / "class.xlsx")
    roster = read_roster(tmp_path / "class.xlsx")
    assert list(map(str, roster.people)) == ["Bêta Dummy (007)", "李娜 (123456789012)"]
    assert roster.notes == ["The roster's sheet Sheet was skipped: its headings differ."]


@pytest.mark.parametrize(
    "text",
    [
        "Name;Vorname;Matrikelnummer;E-Mail\nQuillon;Ada;1001;aq@x.edu",
        "Nom;Prénom;Numéro étudiant;Courriel\nQuillon;Ada;1001;aq@x.edu",
        "Nombre,Apellidos,Matrícula,Correo\nAda,Quillon,1001,aq@x.edu",
        "sep=;\nName;Preferred Name;Student No.;Contact\nAda Quillon;Addie;1001;aq@x.edu",
        "Name,First Name,Student #,Email\nAda Quillon,Ada,1001,aq@x.edu",
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#1001,#aq,Quillon,Ada,aq@x.edu,#",
        "UID,UIN,Name,Role\naq@x.edu,1001,Ada Quillon,Student\nst@x.edu,9,A Teacher,Staff",
        "Last Name,First Name,Email Address,ID,Lab\nDate,,,,3 Nov\nPoints,,,,100\n"
        "Quillon,Ada,aq@x.edu,1001,\nClass average,,,,80",
        "Name,SID,Email\nAda Quillon,1001,aq@x.edu\nTotal,4011\n,Total: 1\nPrinted 2026-11-03",
        "Student ID,SID,Name,Email\n1001,,Ada Quillon,aq@x.edu",
    ],
)
def test_other_systems_lists_give_the_same_student(read, text):
    [person] = read(text)
    assert (person.name, person.id, person.email) == ("Ada Quillon", "1001", "aq@x.edu")


@pytest.mark.parametrize("points", ["20", "20.00000", '"20,00"', "2E+1"])
def test_canvas_assignments_are_found_wherever_their_columns_are(tmp_path, points):
    text = f"Lab 9 (12345) ,ID,SIS User ID,Student\n{points},,,Points Possible\n,31,7,A Dummy\n```"
    (path := tmp_path / "class.csv").write_text(text)
    roster = read_roster(path)
    assert (roster.assignments, len(roster.people)) == ([Assignment("Lab 9 (12345)", 20)], 1)


def test_columns_that_are_not_understood_are_named(tmp_path):
    (path := tmp_path / "class.csv").write_text("Name,Etunimi,Opiskelijanumero\nQuillon,Ada,1001")
    [note] = read_roster(path).notes
    assert "not used: Etunimi, Opiskelijanumero." in note


def test_a_newer_list_replaces_its_own_sections_and_adds_to_the_rest():
    ada, chen = Person("Ada Quillon", "1", section="A1"), Person("Chen Brandel", "2", section="A1")
    other = Person("Max Ortiz", "3", section="B1")
    assert Roster([ada, chen, other]).updated_by(Roster([ada])).people == [ada, other]
    merged = Roster([ada]).updated_by(Roster([Person("Quillon, Ada", canvas_id="9")]))
    assert [(person.id, person.canvas_id) for person in merged.people] == [("1", "9")]
