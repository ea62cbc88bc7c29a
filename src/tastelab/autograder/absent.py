"""Stands in for a package that Colab has and the grader lacks.

That saves an answer which uses the package only to draw, or to run faster.
"""

import builtins
from typing import Any, NoReturn


class Absent:
    """It does nothing, and leaves what it decorates alone. Computing with it is an error."""

    def __init__(self, error: ImportError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return range if name == "prange" else self  # That is Numba's parallel range.

    def __call__(self, first: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        return first if callable(first) else self

    def __getitem__(self, key: Any) -> "Absent":
        return self

    def __enter__(self) -> "Absent":
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self._error.with_traceback(None)

    __array__ = __float__ = __index__ = __iter__ = __len__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = __rmatmul__ = _refuse


def pretending_builtins(missing: list[ImportError]) -> dict[str, Any]:
    """Return built-ins whose imports never miss. Each error that is hidden joins `missing`."""

    def import_or_pretend(*args: Any, **kwargs: Any) -> Any:
        try:
            return __import__(*args, **kwargs)
        except ModuleNotFoundError as error:
            missing.append(error)
            return Absent(error)

    return {**vars(builtins), "__import__": import_or_pretend}
