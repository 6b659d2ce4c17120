"""Windows, which only show a workspace and propose changes to it."""
