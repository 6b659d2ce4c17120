"""Tables as people save them: a file gives a Table, which gives Columns, which give a scene."""

from .columns import Columns, likely_columns, read_columns
from .formats import DELIMITERS, SUFFIXES, parse_table, read_table
from .framing import scene_of_rows, view_note
from .table import Table
