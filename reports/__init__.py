"""Templates, styles and the wording of reports."""
