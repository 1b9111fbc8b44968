"""The parts of the study: what it runs, the answers it computes, its figures, and the page they go on."""
