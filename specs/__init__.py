"""The JSON Schema and the starter specs."""
