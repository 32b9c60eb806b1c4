"""The stage graph, its cache, and the files that a run leaves."""
