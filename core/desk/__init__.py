"""Which messages become runs."""
