"""Redraft's rules: the loop, its values and the Protocols that it needs from outside."""
