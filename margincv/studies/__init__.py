"""Work made of many evaluations."""
