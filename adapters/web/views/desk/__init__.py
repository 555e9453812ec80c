"""HTML for the desk."""
