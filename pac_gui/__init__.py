"""All of PAC Lab's presentation: figures, export, the window and the command line."""
