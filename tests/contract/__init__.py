"""What every concept class must do. A class is tested by being in the list of classes."""
