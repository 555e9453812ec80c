"""HTML for the page. Each view is a pure function of the values that it shows."""
