"""Turns the files of an upload into cells: from notebooks, or from their exports as scripts."""

import ast
import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import msgspec

from tastelab.autograder.uploads import Unreadable, Upload

MAX_CELL, MAX_CODE = 200_000, 1_000_000  # In characters, not counting the packed data.
MAX_SCRIPT_BYTES = 8_000_000
MAX_ATTEMPTS, MAX_CELLS = 20, 2000
_PACKED = re.compile(r'(?<=_set_up\(")[A-Za-z0-9+/=]+')
_SECTION = re.compile(r"^SECTION, EDITION = |^\*\*.* · Section \S+ · ", re.MULTILINE)
# Comments and strings, so that quotes within either are not taken for the start of prose.
_TOKEN = re.compile(
    r'^"""(?P<prose>(?:[^"]|"(?!""))*"?)"""[ \t]*$'
    r'|#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|".*?"|\'.*?\'',
    re.MULTILINE,
)
_HALF_EMOJI = re.compile(rb"\\ud(?:[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w\\ud)[c-f]\w\w)")
_NAN = re.compile(rb" (?:NaN|-?Infinity)(?=,?\r?\n)")  # No string holds a bare line end.
_CALLED_MAGIC = re.compile(r"^get_ipython\(\)\.run_cell_magic(\(.*\))$", re.MULTILINE)
_COMMENTED_MAGIC = re.compile(r"^# %%\w.*\n(?:#.*\n)*|^# %time .*", re.MULTILINE)


class _Cell(msgspec.Struct):
    """Only these fields are named, so that outputs, however large, are never loaded."""

    cell_type: str = ""
    source: str | list[str] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass(frozen=True)
class Cell:
    is_code: bool
    text: str


@dataclass(frozen=True)
class Document:
    name: str
    cells: tuple[Cell, ...]
    packed: bytes = b""  # The set-up cell's zip, in base64.

    def line(self, cell: int, line: int) -> str:
        """Return a line of a cell, both counted from 1, or "" if there is no such line."""
        lines = self.cells[cell - 1].text.split("\n") if 0 < cell <= len(self.cells) else []
        return lines[line - 1].strip()[:400] if 0 < line <= len(lines) else ""


def find_documents(upload: Upload, answers: list[str]) -> list[Document]:
    """Return each different attempt at this activity. Raises Unreadable if there is none."""
    defines = re.compile(rf"^[ \t]*def ({'|'.join(answers)})\b", re.MULTILINE)
    found: dict[tuple[Cell, ...], Document] = {}
    problems = []
    for name, content in upload.contents():
        try:
            every = _cells(name, content.removeprefix(codecs.BOM_UTF8))
            cells = tuple(islice(every, MAX_CELLS + 1))
            text = "\n".join(cell.text for cell in cells)
            # Another course may well use one of our names, but not three.
            if not _SECTION.search(text) and len(set(defines.findall(text))) < 3:
                raise Unreadable("is not this activity's notebook")
            if sum(len(c.text) for c in cells if c.is_code and len(c.text) <= MAX_CELL) > MAX_CODE:
                raise Unreadable(f"holds more than {MAX_CODE:,} characters of code")
            if len(cells) > MAX_CELLS:
                raise Unreadable(f"holds more than {MAX_CELLS:,} cells")
        except Unreadable as problem:
            problems.append(f"{name} {problem}.")
            continue
        if cells not in found or is_checkpoint(found[cells]):
            packed = re.search(rb'_set_up\(\\?"([A-Za-z0-9+/=]+)', content)
            found[cells] = Document(name, cells, packed[1] if packed else b"")
        if len(found) > MAX_ATTEMPTS:
            raise Unreadable(f"The upload holds more than {MAX_ATTEMPTS} different notebooks.")
    if not found:
        raise Unreadable(" ".join(problems[:3]) or "The upload holds no files.")
    return list(found.values())


def is_set_up(text: str) -> bool:
    return '_set_up("' in text and "SECTION, EDITION = " in text


def is_checkpoint(document: Document) -> bool:
    return ".ipynb_checkpoints" in document.name


def _cells(name: str, content: bytes) -> Iterator[Cell]:
    start = content[:1000].lstrip()
    if not start:
        raise Unreadable("is empty")
    if start.startswith(b"{"):
        yield from notebook_cells(content)
    elif re.search(r"\.(py|txt)$", name.lower()) and len(content) < MAX_SCRIPT_BYTES:
        yield from _script_cells(_tidy(content.decode(errors="replace")))
    elif start.startswith(b"PK\x03\x04"):
        raise Unreadable("is a zip that is damaged, locked or nested too deep")
    else:
        raise Unreadable("is a PDF" if start.startswith(b"%PDF") else "is not a notebook")


def notebook_cells(content: bytes) -> Iterator[Cell]:
    try:
        notebook = msgspec.json.decode(_strict(content), type=_Notebook)
    except msgspec.ValidationError:
        raise Unreadable("is not a notebook") from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Unreadable("is cut short or damaged; save or download it again") from None
    for cell in notebook.cells:
        yield Cell(cell.cell_type == "code", _tidy("".join(cell.source or "")))


def _strict(content: bytes) -> bytes:
    """Replace the two things that Jupyter saves and JSON forbids: half of an emoji, and NaN."""
    if b"\\ud" in content:
        content = _HALF_EMOJI.sub(rb"\\ufffd", content)
    return _NAN.sub(b" null", content) if b" NaN" in content or b"Infinity" in content else content


def _tidy(text: str) -> str:
    return _PACKED.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def _script_cells(script: str) -> Iterator[Cell]:
    """Split a script into cells. Colab exports prose as strings, and %% cells as comments."""
    script = _COMMENTED_MAGIC.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[0]), script)
    script = _CALLED_MAGIC.sub(_as_typed, script)
    position = 0
    for token in _TOKEN.finditer(script):
        if token["prose"] is not None:
            yield from _code_cells(script[position : token.start()])
            yield Cell(False, token["prose"])
            position = token.end()
    yield from _code_cells(script[position:])


def _as_typed(call: re.Match[str]) -> str:
    """Turn back into a %% cell the call that Jupyter's own export makes of one."""
    try:
        return "%%{} {}\n{}".format(*ast.literal_eval(call[1]))
    except (SyntaxError, ValueError, TypeError, IndexError, MemoryError, RecursionError):
        return call[0]


def _code_cells(code: str) -> Iterator[Cell]:
    return (
        Cell(True, part.strip("\n")) for part in re.split(r"(?m)^(?=%%\w)", code) if part.strip()
    )
