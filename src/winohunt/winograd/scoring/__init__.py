"""Language-model scores of a problem's candidates."""
