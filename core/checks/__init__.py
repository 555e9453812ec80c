"""Checks by code, one file each."""
