"""How the checks read a text: its assertions, clauses, figures and units."""
