"""Generates the ground, the first water and the map of the built-in scene `town`."""
