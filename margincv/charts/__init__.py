"""Results in, plotly figures out. No statistics are computed here."""
