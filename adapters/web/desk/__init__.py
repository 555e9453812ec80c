"""The routes under /desk. They belong to the page, and may change with it."""
