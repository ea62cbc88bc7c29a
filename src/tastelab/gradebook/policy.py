"""The `[policy]` table of course.toml: points for participation, due dates and the late rule."""

import math
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tomli
from msgspec import Struct

from tastelab.errors import UserError

EVERY_SECTION = "*"
DATE_EXAMPLE = "2026-11-03T23:59:00"
# The largest value of each number, and what to write.
_NUMBERS = {
    "participation": (1000, "a number of points, such as 7"),
    "late_per_day": (1, "a fraction from 0 to 1, such as 0.1 for 10%"),
    "late_at_most": (1, "a fraction from 0 to 1, such as 0.5 for 50%"),
    "grace_minutes": (10_000, "a number of minutes, such as 15"),
}
_DATES = ("due", "home_due")


class Policy(Struct, frozen=True):
    participation: float = 0  # The points that the written prompts share.
    due: dict[str, datetime] = {}  # By section, or under EVERY_SECTION.
    home_due: dict[str, datetime] = {}  # The same, for the parts that are done at home.
    late_per_day: float = 0  # The share of a score that each started day costs.
    late_at_most: float = 1
    grace_minutes: float = 0
    timezone: str = ""  # Empty for this computer's.

    def due_for(self, section: str, at_home: bool) -> datetime | None:
        """Return when a section's work is due. Work of no known section gets the latest date."""
        for dates in (self.home_due if at_home else {}, self.due):
            if found := dates.get(section) or dates.get(EVERY_SECTION):
                return found
            if dates and not section:
                return max(dates.values())
        return None

    def days_late(self, handed_in: datetime, due: datetime) -> int:
        """Return the number of days that have started since the grace period ended."""
        past = handed_in.timestamp() - due.timestamp() - 60 * self.grace_minutes
        return max(0, math.ceil(past / timedelta(days=1).total_seconds()))

    def share_lost(self, days_late: int) -> float:
        return min(self.late_at_most, self.late_per_day * days_late)

    def moment(self, text: str) -> datetime:
        """Read an ISO date and time, or raise ValueError. A date alone means the end of it."""
        text = text.strip().replace("Z", "+00:00")
        if len(text) <= len("2026-11-03"):
            text = datetime.combine(date.fromisoformat(text), time(23, 59, 59)).isoformat()
        found = datetime.fromisoformat(text)
        if found.tzinfo:
            return found
        if self.timezone:
            return found.replace(tzinfo=ZoneInfo(self.timezone))
        return found.astimezone()


def read_policy(course: Path) -> Policy:
    """Return the policy of a course folder. Without the file or the table, nothing is changed."""
    path = course / "course.toml"
    if not path.is_file() or b"policy" not in (content := path.read_bytes()):
        return Policy()
    try:
        settings = tomli.loads(content.decode("utf-8-sig"))
        sections = settings.get("sections")
        return _parse(settings.get("policy", {}), sections if isinstance(sections, dict) else {})
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except tomli.TOMLDecodeError as error:
        raise UserError(
            f"{path}: {error}; write each setting as key = value, and a date as {DATE_EXAMPLE}"
        ) from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _parse(table: Any, sections: dict[str, Any]) -> Policy:
    if not isinstance(table, dict):
        raise UserError("policy must be a table; write [policy] on a line above its settings")
    known = [*_NUMBERS, *_DATES, "timezone"]
    for key, value in table.items():
        if key not in known:
            raise UserError(f"policy.{key} is not a setting; use {', '.join(known)}")
        if key in _NUMBERS:
            most, wanted = _NUMBERS[key]
            if type(value) not in (int, float) or not 0 <= value <= most:
                raise UserError(f"policy.{key} is {value!r}; use {wanted}")
    zone = table.get("timezone", "")
    try:
        ZoneInfo(zone or "UTC")
    except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
        raise UserError(
            f'policy.timezone is {zone!r}; use a name such as "America/Los_Angeles"'
        ) from None
    clock = Policy(timezone=zone)
    dates = {key: _dates(key, table[key], sections, clock) for key in _DATES if key in table}
    settings: dict[str, Any] = table | dates
    return Policy(**settings)


def _dates(key: str, value: Any, sections: dict[str, Any], clock: Policy) -> dict[str, datetime]:
    found = {}
    for section, text in (value if isinstance(value, dict) else {EVERY_SECTION: value}).items():
        where = f"policy.{key}" + f".{section}" * (section != EVERY_SECTION)
        if section not in (EVERY_SECTION, *sections):
            raise UserError(f"{where} names no section; use one of {', '.join(sections)}")
        try:
            found[section] = clock.moment(str(text))
        except (ValueError, OverflowError):
            raise UserError(f"{where} is {text}; write it as {DATE_EXAMPLE}") from None
    return found
