"""A MediaWiki, against which answers from general knowledge are checked."""
