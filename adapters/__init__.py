"""One package for each outside thing. They translate, and decide nothing."""
