"""Keeps the gradebook open for the review page, saves decisions and takes them back."""

import copy
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from msgspec import structs

from tastelab.errors import UserError
from tastelab.gradebook import output, records
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.decisions import CANCEL, Decision
from tastelab.gradebook.prose import NameHider
from tastelab.gradebook.publishing import publish

PAUSE = 2  # Seconds without a decision, after which grades.csv and the pages are written.
# A new decision, or None, and the decisions that it replaces.
Change = tuple[Decision | None, Sequence[Decision]]


class Desk:
    """The files are the only state, so other tabs and a `grade` beside it are seen at once."""

    def __init__(self, out: Path, by: str, say: Callable[[str], object]) -> None:
        if not (out / records.RECORDS).is_file():
            older = (out / output.LEDGER).is_file()
            raise UserError(
                f"{out} holds no class to review; run `tastelab grade` "
                + ("once with this --out" if older else "first, or name its folder with --out")
            )
        self.out, self.by, self._say = out, by, say
        self.trouble = ""  # Why the files could not be written the last time.
        self._lock, self._publishing = threading.RLock(), threading.Lock()
        self._version: object = None
        self._book: Gradebook
        self._hider: tuple[object, NameHider] | None = None
        self._undo: dict[str, tuple[list[Decision], list[Decision]]] = {}
        self._published: tuple[object, list[Decision]] | None = None
        self._timer: threading.Timer | None = None
        with self.opened():
            pass

    @contextmanager
    def opened(self) -> Iterator[Gradebook]:
        """Give the gradebook as it is now. Nobody else can decide until the block ends."""
        with self._lock, output.lock(self.out, "deciding"):
            status = (self.out / records.RECORDS).stat()
            version = status.st_mtime_ns, status.st_ino, status.st_size
            if version != self._version and (known := records.load(self.out)):
                self._book, self._version = Gradebook(self.out, known), version
            self._book.refresh()
            try:
                yield self._book
            finally:
                if self._published != (self._version, self._book.decisions):
                    self._publish_soon()

    def hider(self, book: Gradebook) -> NameHider:
        if not self._hider or self._hider[0] is not book.register:
            self._hider = book.register, NameHider(book.register)
        return self._hider[1]

    def save(self, book: Gradebook, changes: Sequence[Change]) -> str:
        """Write the changes to decisions.csv, and return the name by which to undo them."""
        when, added, removed = datetime.now().isoformat(timespec="seconds"), [], list[Decision]()
        for new, old in changes:
            removed += old
            foreign = [one for one in old if one.file != output.DECISIONS]
            if not new and foreign:  # Other people's files are never changed.
                new = Decision(old[0].student, CANCEL, old[0].item, "Removed in review.")
            if new:
                ids = dict.fromkeys(id for one in old for id in (*one.overrules.split(), one.id))
                added.append(structs.replace(new, by=self.by, when=when, overrules=" ".join(ids)))
        name = secrets.token_hex(8)
        self._undo[name] = added, book.files.change(added, [*removed, *added])
        book.refresh()
        return name

    def undo(self, book: Gradebook, name: str) -> None:
        if name not in self._undo:
            raise UserError("That can no longer be undone here. Remove the decision instead.")
        added, removed = self._undo[name]
        present = {decision.id for decision in book.decisions}
        if any(one.id not in present and one.item != CANCEL for one in added):
            raise UserError("That has been changed since, so it was not undone.")
        book.files.change(removed, [*added, *removed])
        del self._undo[name]
        book.refresh()

    def close(self) -> None:
        with self._lock:
            self._cancel()
        self.publish()
        self._cancel()

    def publish(self) -> None:
        """Write grades.csv, the import files and the pages, if they are behind the decisions."""
        try:
            with self._publishing, output.lock(self.out, "publishing"):
                with self.opened() as book:
                    state, snapshot = (self._version, book.decisions), copy.copy(book)
                    behind, self._published = state != self._published, state
                if behind:
                    for note in publish(snapshot).edited:
                        self._say(note)
            self.trouble = ""
        except (UserError, OSError) as error:
            self._published = None
            self.trouble = f"Your decisions are saved, but the grades are not written: {error}."
            self._say(self.trouble)

    def _publish_soon(self) -> None:
        self._cancel()
        self._timer = threading.Timer(PAUSE, self.publish)
        self._timer.daemon = True
        self._timer.start()

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
