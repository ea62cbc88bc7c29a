"""Takes course.toml and the questions, and makes the notebooks, tests, zip and proofs."""
