"""Runs PAC Lab from a checkout, with the same arguments as `pac-lab`."""

from pac_gui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
