"""Slack: mentions, DMs and `/ask` in, runs out."""
