"""Chemical equations."""
