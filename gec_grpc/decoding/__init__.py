"""What training and serving share of a decoder: its manifest, its pieces and its spans."""
