"""A run as a durable workflow."""
