"""The engine behind the notebook's `lab` and `grader`. It ships in the notebook."""
