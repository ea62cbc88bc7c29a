"""The IPython that runs whole cells in the child. It shows nothing and starts no program."""

import os
import re
import types
from typing import Any

from tastelab.checks.calls import carry_on

# IPython drops blank lines at the top of a cell, and these two magics hide a cell's lines from
# tracebacks. Neither changes what the cell does.
_PREAMBLE = re.compile(r"(?:[ \t]*\n)*(?:%%(?:time|capture)[ \t]*\n(?:[ \t]*\n)*)?")
_TIMEIT = re.compile(r"_magic\('timeit', ['\"](?!-)")
_SWITCHED_OFF = "showtraceback showsyntaxerror showindentationerror enable_gui init_virtualenv"
_SWITCHED_OFF += " init_profile_dir system_piped system_raw system"


class Shell:
    def __init__(self, main: types.ModuleType) -> None:
        # Most notebooks never need IPython, which is slow to import.
        from IPython.core import debugger
        from IPython.core.interactiveshell import InteractiveShell
        from IPython.utils.text import SList
        from traitlets.config import Config

        methods: dict[str, Any] = dict.fromkeys(_SWITCHED_OFF.split(), carry_on)
        methods["getoutput"] = lambda *args, **kwargs: SList()
        methods["enable_matplotlib"] = lambda *args, **kwargs: (None, "agg")
        methods["profile_dir"] = types.SimpleNamespace(location=os.path.abspath(".ipython"))
        kind: Any = type("QuietShell", (InteractiveShell,), methods)
        config = Config(
            HistoryManager={"enabled": False, "hist_file": ":memory:"},
            DisplayFormatter={"active_types": ["text/plain"]},
        )
        exits = {name: vars(main)[name] for name in ("exit", "quit")}
        self._file, self._n_dropped = "", 0
        self._ipython = ipython = kind.instance(config=config, user_module=main)
        ipython.compile.get_code_name = lambda *args, **kwargs: self._file
        ipython.input_transformers_post.append(self._adjust)
        vars(main).update(exits)
        debugger.set_trace = carry_on

    def _adjust(self, lines: list[str]) -> list[str]:
        """Restore the cell's line numbers, and have %timeit run its code once, not for seconds."""
        return ["\n"] * self._n_dropped + [_TIMEIT.sub(r"\g<0>-n1 -r1 ", line) for line in lines]

    def run(self, file: str, source: str) -> None:
        """Run a cell under this file name, with its own line numbers, and raise its error."""
        preamble = _PREAMBLE.match(source)[0]  # type: ignore[index]
        self._file, self._n_dropped = file, preamble.count("\n")
        self._ipython.run_cell(source[len(preamble) :], store_history=True).raise_error()
