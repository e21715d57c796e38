"""Generates the models and maps in assets/: metres, y up, fronts toward -z."""
