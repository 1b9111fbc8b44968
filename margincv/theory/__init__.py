"""Formulas on plain numbers: theorems, covering numbers, growth functions."""
