"""The folders, sites and services that documents come from."""
