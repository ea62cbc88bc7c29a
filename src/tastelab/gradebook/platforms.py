"""Describes how each learning platform names the files in its download."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median

# The parts of one name. `name` is a person's or a team's, `account` and `login` identify them,
# `file` is the id of one attempt's file, `late` and `time` say when it came, and `aside` marks
# what is not the work itself, such as a receipt. A platform gives the parts that it has.
Parts = dict[str, str]


@dataclass(frozen=True)
class Platform:
    name: str
    read: Callable[[Iterable[str]], dict[str, Parts]]  # Picks out its own names, with their parts.
    account: str = ""  # The field of Person that `account` fills.
    time_formats: tuple[str, ...] = ()
    own_files: tuple[str, ...] = ()  # Files that it adds to a download.


def _by_pattern(pattern: str) -> Callable[[Iterable[str]], dict[str, Parts]]:
    fits = re.compile(pattern).fullmatch
    return lambda names: {name: match.groupdict("") for name in names if (match := fits(name))}


_CANVAS_IDS = re.compile(
    r"(?=(?P<late>_LATE)?_(?P<account>[1-9]\d{0,19})_"
    r"(?:(?P<aside>(?:\d+_)?(?:text|link)\.html$)|(?!20[23]\d_)(?P<file>[1-9]\d{2,19})_.))"
)
_canvas_anonymous = _by_pattern(
    r"(?P<late>LATE_)?anon_(?P<anonymous>[^\W_]+)_"
    r"(?:(?P<aside>(?:\d+_)?(?:text|link)\.html)|(?P<file>[1-9]\d{2,})_.+)"
)


def _read_canvas(names: Iterable[str]) -> dict[str, Parts]:
    """Read `<name>[_LATE]_<user id>_<file id>_<file name>`, where both names may hold numbers."""
    names = list(names)
    found = _canvas_anonymous(names)
    readings = {name: options for name in names if (options := _canvas_readings(name))}
    certain = [int(one[0]["file"]) for one in readings.values() if len(one) == 1 and one[0]["file"]]
    usual = median(certain) if certain else 0
    for name, options in readings.items():
        found.setdefault(name, min(options, key=lambda parts: _oddness(parts, usual)))
    # People number their own files too, as in lab_9_189_x.ipynb, but then the numbers repeat.
    files = [parts for parts in found.values() if parts["file"] and "account" in parts]
    owners = {(parts["account"], parts["name"]) for parts in files}
    is_canvas = (
        (2 * len(found) >= len(names) or len(owners) > 1)
        and len({(parts["name"], parts["file"]) for parts in files}) == len(files)
        and len({account for account, _ in owners}) == len(owners)
    )
    return found if is_canvas else {}


def _canvas_readings(name: str) -> list[Parts]:
    """Return each way to split the name. Canvas puts no capital, space or dot before the ids."""
    return [
        match.groupdict("") | {"name": name[: match.start()]}
        for match in _CANVAS_IDS.finditer(name)
        if not re.search(r"[\sA-Z.]", name[: match.start()])
    ]


def _oddness(parts: Parts, usual_file: float) -> tuple[float, ...]:
    """Rank one reading of a Canvas name. The lowest is the likeliest.

    The files of one assignment have ids of much the same size. Failing that, a user's id is
    longer than a group's number, and is smaller than a file's id.
    """
    user, file = int(parts["account"]), int(parts["file"] or 0)
    is_unusual = bool(file and usual_file) and abs(math.log10(file / usual_file)) > 0.3
    return not parts["late"], is_unusual, 0 < file < user, -min(len(parts["account"]), 4)


MOODLE = Platform(
    "Moodle",
    _by_pattern(
        r"(?P<name>.*?)(?:_(?P<account>\d+))?_assignsubmission_(?:file|(?P<aside>[a-z]+)).*"
    ),
    account="moodle_id",
)
BLACKBOARD = Platform(
    "Blackboard",
    _by_pattern(r".+_(?P<login>[^_]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<aside>\.txt)|_.+)"),
    time_formats=("%Y-%m-%d-%H-%M-%S",),
)
BRIGHTSPACE = Platform(
    "Brightspace",
    _by_pattern(
        r"(?P<account>\d+)-\d+ - (?:.+ - )?(?P<name>.+?) ?- "
        r"(?P<time>(?:\w+\.? \d\d?|\d\d? \w+\.?),? \d{4} [^-]+?)(?: - .+)?"
    ),
    account="brightspace_id",
    time_formats=("%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p", "%d %B %Y %H%M"),
    own_files=("index.html",),
)
CANVAS = Platform("Canvas", _read_canvas, account="canvas_id")
# Canvas's names are the least distinctive, so it chooses among those that the others leave.
PLATFORMS = (MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS)
