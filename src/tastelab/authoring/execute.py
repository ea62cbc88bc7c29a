"""Runs one of our own notebooks in this process, which spares the seconds of starting a kernel."""

import os
import tempfile
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from nbformat import NotebookNode, v4
from traitlets.config import Config

from tastelab.errors import UserError
from tastelab.student.history import forget


class LastValue(DisplayHook):
    """Shows a cell's last value as rich output, where the default prints it after a prompt."""

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        display(format_dict, raw=True)


def execute(notebook: NotebookNode, places: list[Path], draws: bool = True) -> dict[str, Any]:
    """Fill in the outputs, working in an empty folder. Return the notebook's variables.

    `places` holds the file that each cell came from, to name if the cell fails.
    Without `draws`, pictures are made but not turned into images.
    """
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, displayhook_class=LastValue)
    shell.reset()
    forget(shell)
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            cells = (pair for pair in zip(notebook.cells, places) if pair[0].cell_type == "code")
            for count, (cell, place) in enumerate(cells, 1):
                with capture_output() as captured:
                    result = shell.run_cell(cell.source, store_history=True)
                if lab := shell.user_ns.get("lab"):
                    # The stored results are the reference's own, and do not depend on the clock.
                    lab.patience, lab.draws = 0, draws
                error = result.error_before_exec or result.error_in_exec
                if error := error or getattr(lab, "failure", None):
                    line = cell.source.strip().partition("\n")[0][:50]
                    raise UserError(
                        f"{place}: the cell `{line}` fails with {type(error).__name__}: "
                        f"{' '.join(str(error).split())}; it must run both before and after the "
                        'answers are written, so fix it or put it under `if lab.ready("NAME"):`'
                    )
                printed = [v4.new_output("stream", text=captured.stdout)] if captured.stdout else []
                shown = [
                    v4.new_output("display_data", o.data, metadata=o.metadata or {})
                    for o in captured.outputs
                ]
                cell.outputs, cell.execution_count = printed + shown, count
        finally:
            os.chdir(home)
    return shell.user_ns
