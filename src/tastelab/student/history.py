"""Remembers which cells this kernel has run, and how they ended.

A kernel never sees a cell that was edited or deleted. It holds the notebook's code as it now
stands only if it has just run the notebook from the top, in one go.
"""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

# A wait of more seconds than this between two cells is a person's, and not Run All's.
PAUSE = 3.0
COLAB_PAUSE = 20.0  # Colab may send each cell only once the last one's output has arrived.
_KEPT_AS = "_tastelab_history"
_DEFINED = re.compile(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*(?:\{|dict\()", re.MULTILINE)
_FUNCTION = re.compile(r"^def ([^\W_]\w*)", re.MULTILINE)


@dataclass
class CellRun:
    """One run of one cell."""

    source: str
    cell: str = ""  # The cell's id, if the editor sends one.
    idle: float = 0.0  # The seconds since the run before it ended.
    error: str = ""  # The type of the exception that ended it.
    line: int = 0  # For a cell that Python could not read, the line at fault.
    names: set[str] = field(default_factory=set)  # The functions and dicts that the cell defines.

    @property
    def start(self) -> str:
        """The words by which a student can find the cell."""
        lines = [line.strip() for line in self.source.splitlines()]
        code = [line for line in lines if line and not line.startswith("#")] or [""]
        line = next((line for line in code if line.startswith("def ")), code[0])
        return line[:40].replace("`", "'")

    @property
    def failure(self) -> str:
        """A sentence that says which cell failed, and how."""
        where = f" on line {self.line}" if self.line else ""
        ending = f"failed with {self.error}{where}"
        return f"The cell with `{self.start}` {'was stopped' if self.was_stopped else ending}."

    @property
    def was_stopped(self) -> bool:
        return self.error == "KeyboardInterrupt"


class History:
    """The cells that have ended, oldest first. Without a shell there are none."""

    def __init__(self, shell: Any = None) -> None:
        self.shell, self.runs = shell, list[CellRun]()
        self.running: CellRun | None = None
        self._ended = time.time()
        self._pause = COLAB_PAUSE if "google.colab" in str(type(shell)) else PAUSE
        if shell:
            *earlier, set_up = shell.history_manager.input_hist_raw
            self.runs = [CellRun(source) for source in earlier if source]
            self.running = CellRun(set_up, self._cell_id())
            shell.events.register("pre_run_cell", self.begin)
            shell.events.register("post_run_cell", self.end)

    @classmethod
    def of(cls, env: dict[str, Any]) -> "History":
        """Return the history of the notebook's kernel. It outlives a second run of set-up."""
        if not (shell := env.get("get_ipython", lambda: None)()):
            return cls()
        if not hasattr(shell, _KEPT_AS):
            setattr(shell, _KEPT_AS, cls(shell))
        return getattr(shell, _KEPT_AS)

    def begin(self, info: Any) -> None:
        # Editors run code of their own, such as for a list of variables, and do not store that.
        if info.store_history:
            # The wall clock, since the monotonic one stands still while a laptop sleeps.
            self.running = CellRun(info.raw_cell, self._cell_id(), time.time() - self._ended)
            self.running.names = {a or b for a, b in _DEFINED.findall(info.raw_cell)}

    def end(self, result: Any) -> None:
        if not (run := self.running) or (result and not result.info.store_history):
            return
        error = result.error_before_exec or result.error_in_exec if result else KeyboardInterrupt()
        if error is not None:
            run.error = type(error).__name__
            run.line = getattr(result and result.error_before_exec, "lineno", 0) or 0
            # The slip may be in the very line that names the function.
            run.names.update(*(old.names for old in self.runs if run.cell and old.cell == run.cell))
        self.runs.append(run)
        self.running, self._ended = None, time.time()

    def failed_to_define(self, names: Collection[str]) -> CellRun | None:
        """Return the latest run of a cell that defines one of these names, if that run failed."""
        latest = {name: run for run in self.runs for name in run.names}
        failed = (latest[name] for name in names if name in latest and latest[name].error)
        return next((run for run in failed if not self._is_replaced(run)), None)

    def just_failed(self) -> CellRun | None:
        """Return the run before this one if it failed, unless it was a check or a picture."""
        failed = (run for run in self.runs[-1:] if run.error)
        return next((run for run in failed if not run.start.startswith(("grader.", "lab."))), None)

    def last_failure(self) -> CellRun | None:
        """Return the latest run that failed, unless its cell has been run again since."""
        failed = (run for run in reversed(self.runs) if run.error)
        return next((run for run in failed if not self._is_replaced(run)), None)

    def doubt(self) -> str:
        """Say why this is not one run of the notebook from the top, or return "" if it is."""
        runs = [*self.runs, *filter(None, [self.running])]
        cells = [run.cell for run in runs if run.cell]
        if len(set(cells)) < len(cells) or any(r.error or r.idle > self._pause for r in runs):
            return "This check can be sure only straight after a restart and Run All."
        # Where the editor sends no ids, a function that is defined again shows a second run.
        finished: dict[str, CellRun] = {}
        for run in runs:
            names = _FUNCTION.findall(run.source)
            if again := [n for n in names if n in finished and not finished[n].cell]:
                return (
                    f"`{again[0]}` has been defined twice since the last restart. "
                    "If two cells define it, keep only one."
                )
            if not re.search(r"(?m)(^|[=,(]|return)\s*\.\.\.", run.source):
                finished |= dict.fromkeys(names, run)
        return ""

    def _is_replaced(self, run: CellRun) -> bool:
        later = self.runs[[old is run for old in self.runs].index(True) + 1 :]
        if run.cell:
            return any(new.cell == run.cell for new in later)
        return any(
            new.source == run.source or (run.names and new.names >= run.names) for new in later
        )

    def _cell_id(self) -> str:
        """Read the id from the editor's request, since Colab's IPython does not pass it on."""
        metadata = getattr(self.shell, "parent_header", {}).get("metadata") or {}
        return metadata.get("cellId") or metadata.get("colab", {}).get("cell_id") or ""


def forget(shell: Any) -> None:
    """Make a shell that is used for several notebooks start its history afresh."""
    if history := vars(shell).pop(_KEPT_AS, None):
        shell.events.unregister("pre_run_cell", history.begin)
        shell.events.unregister("post_run_cell", history.end)
