"""Results in, plain sentences and tables out; shared by pages, report and command."""
