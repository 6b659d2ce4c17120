"""What a window shows, as one frozen value, and the changes from one to the next. No Qt."""
