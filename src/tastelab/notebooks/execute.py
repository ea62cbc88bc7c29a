"""Runs one of our own notebooks in this process, which spares the seconds of starting a kernel."""

import os
import sys
import tempfile
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from nbformat import NotebookNode, v4
from traitlets.config import Config


class LastValue(DisplayHook):
    """Shows a cell's last value as rich output, where the default prints it after a prompt."""

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        display(format_dict, raw=True)


def execute(notebook: NotebookNode) -> dict[str, Any]:
    """Fill in the outputs, working in an empty folder. Returns the notebook's variables."""
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, displayhook_class=LastValue)
    shell.reset()
    home, path = os.getcwd(), sys.path[:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            cells = (cell for cell in notebook.cells if cell.cell_type == "code")
            for count, cell in enumerate(cells, 1):
                with capture_output() as captured:
                    result = shell.run_cell(cell.source)
                result.raise_error()
                printed = [v4.new_output("stream", text=captured.stdout)] if captured.stdout else []
                shown = [v4.new_output("display_data", output.data) for output in captured.outputs]
                cell.outputs, cell.execution_count = printed + shown, count
        finally:
            os.chdir(home)
            sys.path[:] = path
    return shell.user_ns
