"""Runs, verdicts, passages and diagnoses on a terminal, or into a pipe."""
