"""The reference answers, as in `from tastelab.solutions import NAME`.

Each is defined in its question's folder, and is found there when it is first asked for.
"""

import importlib
import re
from pathlib import Path
from typing import Any

_FOLDERS = {
    name: path.parent.name
    for path in sorted(Path(__file__).parent.glob("activity/questions/*/solution.py"))
    for name in re.findall(r"^def (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
}
__all__ = sorted(_FOLDERS)


def __getattr__(name: str) -> Any:
    if name not in _FOLDERS:
        raise AttributeError(f"no built-in question defines {name}")
    module = importlib.import_module(f"tastelab.activity.questions.{_FOLDERS[name]}.solution")
    return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
