"""The window: the current scene, the controls that propose changes to it, and its panels."""
