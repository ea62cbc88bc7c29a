"""What the questions' show.py files share. It ships in the notebook, and holds no answers."""

import copy
import json
from pathlib import Path
from typing import Any

from tastelab.activity.lab.data import VARIABLES, Data
from tastelab.checks.values import decode
from tastelab.student.lab import BaseLab
from tastelab.student.shows import Functions, Picture, experiment, show

__all__ = ["Data", "Functions", "Lab", "Picture", "experiment", "show"]


class Lab(BaseLab):
    """The notebook's `lab`, with the section's data."""

    data: Data

    def __init__(self, folder: str, env: dict[str, Any]) -> None:
        """Read all that is needed from the folder, which set-up then deletes."""
        shipped = json.loads(Path(folder, "section.json").read_bytes())
        super().__init__(Path(folder), env, decode(shipped["results"]), shipped["outline"])
        self.data = Data(**decode(shipped["data"]))

    def variables(self) -> list[Any]:
        """Return copies of the data, so that nothing done in the notebook spoils the pictures."""
        return [copy.deepcopy(getattr(self.data, name)) for name in VARIABLES]
