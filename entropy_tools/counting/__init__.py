"""Counts of digit strings, subsets and sparse vectors, and the numberings that turn them into indices."""
