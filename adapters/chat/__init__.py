"""What chat platforms share: what a run looks like, its markup, and the pacing of edits."""
