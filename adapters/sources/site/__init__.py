"""A docs site, read through its sitemaps and links."""
