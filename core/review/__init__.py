"""Receipts: which sentences of the sources back each sentence of an answer."""
