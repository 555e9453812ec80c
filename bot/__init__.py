"""Wiring: settings, commands, the durable workflow, start and stop."""
