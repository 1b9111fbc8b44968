"""Files in, typed tables out: one module a format, and one layer that all of them share."""
