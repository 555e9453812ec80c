"""Files, folders and sites, read into documents."""
