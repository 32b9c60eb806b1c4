"""The parts of a report, one module each. `outline` puts them in order."""
