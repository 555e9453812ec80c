"""Folders and sites that documents come from."""
