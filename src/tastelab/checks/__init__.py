"""What the Otter test files run. Copies ship in the notebook and in autograder.zip.

It holds no answers: inputs and expected values come from the files in cases/.
"""

from .suite import Suite

__all__ = ["Suite"]
