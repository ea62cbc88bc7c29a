"""Grades many uploads on all cores, keeping each result as soon as it is known."""

import contextlib
import hashlib
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec

from tastelab import workers
from tastelab.autograder.judge import Judge
from tastelab.autograder.outline import read_outline
from tastelab.autograder.results import Result
from tastelab.autograder.uploads import MAX_FILES, files_of
from tastelab.errors import UserError
from tastelab.files import write_atomically

Uploads = Mapping[str, Sequence[Path]]


class Stored(msgspec.Struct):
    submission: str
    fingerprint: str  # Of the upload and the grader together.
    result: Result


@dataclass(frozen=True)
class Batch:
    grader: Path
    store: Path
    secrets: tuple[Path, ...] = ()
    confined: bool = True

    def grade(self, uploads: Uploads, jobs: int) -> Iterator[tuple[str, Result]]:
        """Yield each upload's key and result, in any order. A stored result is used again."""
        limit = read_outline(self.grader).limits.upload_mb * 2**20
        code = [Path(__file__).parents[1] / name for name in ("checks", "autograder")]
        version = _digest([self.grader, *code], ignore=(".pyc", ".zip"))
        todo = {}
        for key, paths in uploads.items():
            fingerprint = version + _digest(paths, limit)
            with contextlib.suppress(OSError, msgspec.DecodeError):
                stored = msgspec.json.decode(self._path(key).read_bytes(), type=Stored)
                if stored.fingerprint == fingerprint:
                    yield key, stored.result
                    continue
            todo[key] = paths, fingerprint
        if todo:
            yield from self._in_pool(todo, jobs)

    def _in_pool(
        self, todo: dict[str, tuple[Sequence[Path], str]], jobs: int
    ) -> Iterator[tuple[str, Result]]:
        left = dict(todo)
        with contextlib.suppress(BrokenProcessPool), workers.pool(min(jobs, len(todo))) as pool:
            futures = {pool.submit(self._grade_one, key, *todo[key]): key for key in todo}
            for future in as_completed(futures):
                key, result = futures.pop(future), future.result()
                del left[key]
                yield key, result
        # A worker was killed. Halving what is left finds the upload that did it, if any did.
        if left and len(todo) == 1:
            yield next(iter(left)), Result("error", reason="The grading process was killed.")
        elif left:
            items = list(left.items())
            for half in filter(None, (items[: len(items) // 2], items[len(items) // 2 :])):
                yield from self._in_pool(dict(half), jobs)

    def _grade_one(self, key: str, paths: Sequence[Path], fingerprint: str) -> Result:
        try:
            result = _judge(self).grade(paths)
            # A file name may hold bytes that are no text.
            stored = msgspec.json.encode(Stored(ascii(key)[1:-1], fingerprint, result))
        except UserError:
            raise
        except Exception:
            _judge.cache_clear()
            reason = f"The grader itself failed.\n{traceback.format_exc(limit=-2)}"
            return Result("error", reason=reason)
        self.store.mkdir(parents=True, exist_ok=True)
        write_atomically(self._path(key), msgspec.json.format(stored))
        return result

    def _path(self, key: str) -> Path:
        unique = hashlib.sha256(ascii(key).encode()).hexdigest()[:10]
        return self.store / f"{re.sub(r'[^A-Za-z0-9-]+', '_', key)[:60]}-{unique}.json"


@cache
def _judge(batch: Batch) -> Judge:
    return Judge(batch.grader, list(batch.secrets), batch.confined)


def _digest(
    paths: Sequence[Path], limit: float = float("inf"), ignore: tuple[str, ...] = ()
) -> str:
    """Return a digest of these files. An upload past `limit` bytes is refused, so not read."""
    digest = hashlib.sha256()
    for name, file in islice(files_of(paths), MAX_FILES + 1):
        with contextlib.suppress(OSError):
            if not name.endswith(ignore):
                size = file.stat().st_size
                limit -= size
                digest.update(
                    ascii((name, size)).encode() + (file.read_bytes() if limit >= 0 else b"")
                )
    return digest.hexdigest()[:20]
