"""Bounds: check a run against a theorem's conditions, then apply it."""
