"""Adds newly given submissions to those that are kept. No work is ever replaced by other work."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePosixPath

from tastelab.gradebook import records
from tastelab.gradebook.download import Download
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.people import Person
from tastelab.gradebook.records import Kept


class Intake:
    def __init__(self, kept: list[Kept], out: Path) -> None:
        self.out = out
        self.kept = {one.submission.key: one for one in kept}
        self.given: dict[str, Kept] = {}  # What this run was given, by key.
        self.changed: list[str] = []  # The keys of new versions of files that are kept already.
        self._replaced: dict[str, Kept] = {}  # Results of which there is no copy.
        self._by_name: defaultdict[str, list[Kept]] = defaultdict(list)
        self._by_file: defaultdict[str, list[Kept]] = defaultdict(list)
        for one in kept:
            self._by_name[one.name].append(one)
        # A flagged one may be a whole class, which is now being graded as one.
        self._whole = [one for one in kept if not one.submission.flags]
        for one in self._whole:
            for digest in one.files.values():
                self._by_file[digest].append(one)

    def find(self, path: Path, download: Download) -> list[Submission]:
        """Return the submissions at a path. Part of a kept submission stands for all of it."""
        places = {str(place) for place in (path.resolve(), *path.resolve().parents)}
        for one in self._whole:
            folder = Path(one.source)
            if one.source in places and path.exists() and folder.is_dir() and _is_one_folder(one):
                result = Submission("", []).result
                return [replace(one.submission, key=one.name, paths=[folder], result=result)]
        return download.submissions(path)

    def add(self, submission: Submission, path: Path, upload_mb: int, simulated: bool) -> None:
        """Take in one of the submissions that were found at `path`, and give it its key."""
        source = submission.paths[0] if submission.paths else self.out.resolve()
        if source.is_relative_to(self.out.resolve()):  # It was unpacked from a zip, or is absent.
            source = path.resolve() / submission.key
        files = records.copy_in(submission.paths, self.out, upload_mb)
        new = Kept(submission, submission.key, str(source), files, simulated)
        namesakes = self._by_name[new.name]
        same = [one for one in namesakes if files and one.files == files]
        older = [one for one in namesakes if one.source in (new.source, "")][::-1]
        if old := next(iter(same + [one for one in older if not one.files]), None):
            submission.key = old.submission.key
            if submission.key in self.given and (same or old.source):
                return  # It was given twice.
            if same and old.submission.platform and (not submission.platform or old in older[1:]):
                return  # The kept one says more about who handed it in, and when.
            if not same:
                self._replaced[submission.key] = old
        elif self._is_kept_already(new):
            return
        if not old or submission.key in self.given:
            submission.key = self._free_key(new.name)
        if older and not old:
            self.changed.append(submission.key)
        namesakes.append(new)
        self.kept[submission.key] = self.given[submission.key] = new

    def finish(self) -> list[Kept]:
        """Return the whole class, once what was given has been graded.

        A result that has no copy, as from release 0.1.0, gives way to the file of its name. It
        stays if that file is other people's or scores less, since that may be other work.
        """
        for key, old in self._replaced.items():
            new, before = self.kept[key], _people(old)
            is_lower = new.submission.result.total < old.submission.result.total
            if is_lower or (before and not before & _people(new)):
                new.submission.key = self._free_key(new.name)
                self.kept |= {key: old, new.submission.key: new}
                self.changed.append(new.submission.key)
        return list(self.kept.values())

    def _is_kept_already(self, new: Kept) -> bool:
        """Return whether this is only a copy of a file of an earlier run's submission."""
        if new.submission.platform or len(new.files) != 1:
            return False
        [(name, digest)] = new.files.items()
        return any(
            # Two groups' blank notebooks are the same too, but their files' names differ.
            one.submission.result.members or name in (PurePosixPath(n).name for n in one.files)
            for one in self._by_file[digest]
        )

    def _free_key(self, name: str) -> str:
        keys = chain([name], (f"{name} ({n})" for n in count(2)))
        return next(key for key in keys if key not in self.kept)


def _is_one_folder(kept: Kept) -> bool:
    return {name.split("/")[0] for name in kept.files} == {Path(kept.source).name}


def _people(kept: Kept) -> set[object]:
    """Return every name, id and email in the group cell, in a form to compare."""
    members = (Person(one.name, one.id, one.email) for one in kept.submission.result.members)
    return {mark for person in members for mark in (*person.keys.items(), *person.spellings)}
