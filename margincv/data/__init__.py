"""Data sets: bundled, synthetic and read from files."""
