"""What training and serving share: the tag codec, the vocabulary and the model folder."""
