"""Training a ComVE model into a folder."""
