"""Questions, cases and known mistakes. Writes grader/."""
