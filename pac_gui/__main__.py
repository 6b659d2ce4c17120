"""`python -m pac_gui`, which is what the desktop's menu entry runs."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
