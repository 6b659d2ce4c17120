"""What the pointer and the arrow keys do on the stage."""

from ..state import Workspace
from .parts import PartsTool
from .pens import PaintTool, PlaceTool
from .shapes import ShapeTool
from .tool import Tool

TOOLS: dict[str, Tool] = {"target": ShapeTool(), "shape": PartsTool(), "place": PlaceTool()}
TOOLS["paint"] = TOOLS["erase"] = PaintTool()


def tool_of(space: Workspace) -> Tool:
    return TOOLS[space.tool]
