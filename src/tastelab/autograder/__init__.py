"""Finds a submission's code, runs it confined and scores it. Ships in autograder.zip."""
