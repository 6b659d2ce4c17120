"""The strips of the proof, and the bounds that follow from them."""
