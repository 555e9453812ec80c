"""Checks by code, one file or folder each."""
