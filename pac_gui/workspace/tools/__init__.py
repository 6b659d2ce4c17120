"""What the pointer and the arrow keys do on the stage."""

from ..state import Workspace
from .parts import PartsTool
from .pens import PaintTool, PlaceTool
from .points import PointsTool
from .shapes import ShapeTool
from .tool import Tool

TOOLS: dict[str, Tool] = {"target": ShapeTool(), "shape": PartsTool(), "place": PlaceTool()}
TOOLS["paint"] = TOOLS["erase"] = PaintTool()
POINTS = PointsTool()


def tool_of(space: Workspace) -> Tool:
    return POINTS if space.scene.labelling else TOOLS[space.tool]
