"""The support desk's rules: admission, limits, staff, approved answers and gaps."""
