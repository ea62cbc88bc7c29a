"""Tells what each column of a class list holds, from its heading and its cells."""

import re

from tastelab.checks.names import EMAIL
from tastelab.gradebook.people import plain

# As `bare` gives them. Where a file has several of one kind, the earliest here wins.
HEADINGS = {
    "name": "fullname studentname name student students displayname lastnamefirstname "
    "vollstandigername nomcomplet nombrecompleto nomecompleto nom nombre nome naam",
    "first": "firstname firstnames givenname givennames forename forenames first studentfirstname "
    "vorname prenom voornaam",
    "last": "lastname surname familyname last studentlastname nachname familienname nomdefamille "
    "apellido apellidos cognome sobrenome achternaam",
    "id": "sisuserid sid studentid studentidnumber studentidno studentnumber studentno "
    "idnumber idno orgdefinedid uin universityid campusid emplid perm rollno rollnumber "
    "registrationnumber regno matriculationnumber matrikelnummer matrikelnr idnummer "
    "matricule numeroetudiant numerodidentification matricula matricola "
    "numerodeid studentnummer uid id",
    "email": "email emailaddress studentemail mail emailadresse courriel adressedecourriel "
    "correo correoelectronico direcciondecorreo",
    "login": "sisloginid login loginid username netid userid benutzername anmeldename",
    "section": "section sections sectionname labsection discussionsection",
    "team": "group groups team gruppe groupe grupo",
    "role": "role rolle",
    # Gradescope's grades file.
    "submission": "submissionid",
    "lateness": "latenesshms",
    # Moodle's grading worksheet, in English, German, French and Spanish.
    "participant": "identifier identifiant identificador id",
    "status": "status statut estado",
    "submitted": "lastmodifiedsubmission",
    "grade": "grade bewertung note calificacion",
    "maximum": "maximumgrade bestwertung notemaximale calificacionmaxima",
    "modified": "lastmodifiedgrade zuletztgeandertbewertung dernieremodificationnote "
    "ultimamodificacioncalificacion",
}
IDENTIFYING = {"name", "first", "last", "id", "email", "login", "modified"}
WORKSHEET = {"participant", "status", "submitted", "grade", "maximum", "modified"}
# The platforms' own columns that say nothing of who a student is.
_ROUTINE = re.compile(
    r"endoflineindicator|integrationid|rootaccount|.*(current|final|override)(score|points|grade)"
    r"|totalscore|maxpoints|status|submissiontime|(view|submission)count|.*\dpts"
    r"|gradecanbechanged|feedbackcomments|lastaccess|availability"
)


def bare(text: str) -> str:
    """Return a heading in lower case, without accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", plain(text))


def count_headings(row: list[str]) -> int:
    return len(IDENTIFYING.intersection(find_columns(row, [])))


def find_columns(header: list[str], rows: list[list[str]]) -> dict[str, int]:
    """Return the position of each kind of column that the table has."""
    names = [bare(text.replace("#", "no")) for text in header]
    cells = [[row[n].strip() for row in rows if n < len(row)] for n in range(len(header))]
    filled = [list(filter(None, column)) for column in cells]
    emails = [n for n, column in enumerate(filled) if _are_emails(column)]
    columns: dict[str, int] = {}
    for kind in sorted(HEADINGS, key=lambda kind: kind not in WORKSHEET):
        found = [n for known in HEADINGS[kind].split() for n in _positions(known, names)]
        if kind == "id":  # Whatever its heading, a column of emails is not the school's id.
            found = [n for n in found if n not in emails and n != columns.get("participant")]
        if kind in WORKSHEET and set(HEADINGS["modified"].split()).isdisjoint(names):
            found = []
        if found:
            columns[kind] = next((n for n in found if filled[n]), found[0])
    if emails and not ("email" in columns and filled[columns["email"]]):
        columns["email"] = emails[0]
    return columns


def not_understood(header: list[str], used: set[int]) -> list[str]:
    """Return the headings that were not used, apart from a platform's routine ones."""
    unused = (text.strip() for n, text in enumerate(header) if n not in used)
    return [text for text in unused if text and not _ROUTINE.fullmatch(bare(text))]


def _positions(known: str, names: list[str]) -> list[int]:
    return [n for n, name in enumerate(names) if name == known]


def _are_emails(cells: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(EMAIL, cell)) for cell in cells) > len(cells)
