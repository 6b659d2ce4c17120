"""Scene files, and safe reading and writing of any file."""
