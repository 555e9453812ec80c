"""Benchmarks. Each takes its data folder as an argument."""
