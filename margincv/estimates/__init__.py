"""Estimates and approximate intervals: pure functions of scores."""
