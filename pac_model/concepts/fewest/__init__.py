"""Searches for the fewest mistakes. With + as 1 and − as −1, that is the heaviest set."""
