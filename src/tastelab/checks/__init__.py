"""What the Otter test files run. Copies ship in the notebook and in autograder.zip.

It holds no answers: each test file brings its own inputs and expected values.
"""

from .suite import Suite

__all__ = ["Suite"]
