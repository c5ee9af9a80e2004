"""The stages of the ComVE graph."""
