"""Dialogs, and the process that does their exports."""
