"""Lesson text and its assembly. Writes notebooks/ and solutions/."""
