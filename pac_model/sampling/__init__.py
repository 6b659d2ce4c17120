"""The one sampler, and a quick way through many runs."""
