"""What every command uses."""

import argparse
import sys
from collections.abc import Callable

Action = Callable[[argparse.Namespace], int]
# Adds a command, given its name, its action and a line about it, and returns its parser.
AddCommand = Callable[[str, Action, str], argparse.ArgumentParser]


def say(text: str) -> None:
    """Print progress or an error, apart from the command's result."""
    print(text, file=sys.stderr, flush=True)
