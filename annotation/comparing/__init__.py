"""Trying other prompts and models against a study’s answers, and comparing runs."""
