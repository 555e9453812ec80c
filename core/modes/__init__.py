"""Modes, one data file each."""
