"""English resources: the spaCy pipeline, WordNet and word overlap."""
