"""Reads a node material as far as glTF can follow it. What cannot be followed is averaged, and noted."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

MOST_DEPTH = 24


@dataclass(frozen=True)
class Socket:
    """An input, with the group nodes through which it was reached."""

    socket: bpy.types.NodeSocket
    groups: tuple[bpy.types.Node, ...] = ()

    def source(self) -> "Output | Socket":
        """What feeds it, past reroutes and the borders of groups; or the last input on the way, if nothing does."""
        here = self
        while links := [link for link in here.socket.links if link.is_valid and not link.is_muted]:
            node, output, groups = links[0].from_node, links[0].from_socket, here.groups
            if node.type == "REROUTE":
                here = Socket(node.inputs[0], groups)
            elif node.mute:
                passed = [link.from_socket for link in node.internal_links if link.to_socket == output]
                if not passed:
                    break
                here = Socket(passed[0], groups)
            elif node.type == "GROUP_INPUT" and groups:
                here = Socket(same_socket(groups[-1].inputs, output), groups[:-1])
            elif node.type == "GROUP" and (end := group_output(node)):
                here = Socket(same_socket(end.inputs, output), (*groups, node))
            else:
                return Output(node, output, groups)
        return here


@dataclass(frozen=True)
class Output:
    node: bpy.types.Node
    socket: bpy.types.NodeSocket
    groups: tuple[bpy.types.Node, ...]

    def inputs(self) -> list[Socket]:
        return [Socket(each, self.groups) for each in self.node.inputs if each.enabled]

    def input(self, name: str) -> Socket | None:
        return next((each for each in self.inputs() if each.socket.name == name), None)


def same_socket(sockets: Any, other: bpy.types.NodeSocket) -> bpy.types.NodeSocket:
    return next(socket for socket in sockets if socket.identifier == other.identifier)


def group_output(group: bpy.types.Node) -> bpy.types.Node | None:
    nodes = group.node_tree.nodes if group.node_tree else ()
    return next((node for node in nodes if node.type == "GROUP_OUTPUT" and node.is_active_output), None)


@dataclass(frozen=True)
class Value:
    """A colour, which may be the factor of an image or of a colour attribute. A number is a grey."""

    rgb: np.ndarray
    image: Output | None = None
    colour_attribute: str | None = None
    """Empty for the mesh's default one."""
    guessed: frozenset[str] = frozenset()
    """The kinds of node that were averaged or skipped."""

    @property
    def number(self) -> float:
        return float(np.clip(self.rgb.mean(), 0, 1))

    def guess(self, kind: str, *others: "Value") -> "Value":
        return replace(self, guessed=self.guessed.union([kind], *(other.guessed for other in others)))


def constant(value: Any) -> Value:
    return Value(np.full(3, float(value)) if isinstance(value, int | float) else np.array([*value, 0.0][:3]))


class Averager:
    """Remembers each output, since a tree of mixes reaches the same nodes along very many paths."""

    def __init__(self) -> None:
        self.known: dict[Output, Value] = {}

    def value(self, socket: Socket | None, default: Any, depth: int = 0) -> Value:
        source = socket.source() if socket else None
        if not isinstance(source, Output):
            return constant(getattr(source and source.socket, "default_value", default))
        if source not in self.known:
            too_deep = depth > MOST_DEPTH
            self.known[source] = constant(0.5).guess(source.node.bl_label) if too_deep else self.of(source, depth + 1)
        return self.known[source]

    def of(self, output: Output, depth: int) -> Value:
        node, inputs = output.node, output.inputs()
        if node.type in ("RGB", "VALUE"):
            return constant(output.socket.default_value)
        if node.type == "TEX_IMAGE" and node.image:
            return Value(np.ones(3), image=output)
        if node.type == "LIGHT_PATH":
            return constant(float(output.socket.name == "Is Camera Ray"))
        if node.type == "COMBXYZ":
            parts = [self.value(each, 0.0, depth) for each in inputs]
            guessed = frozenset[str]().union(*(part.guessed for part in parts))
            return Value(np.array([part.rgb.mean() for part in parts]), guessed=guessed)
        is_of_mesh = getattr(node, "attribute_type", "GEOMETRY") == "GEOMETRY"
        if node.type in ("VERTEX_COLOR", "ATTRIBUTE") and output.socket.name == "Color" and is_of_mesh:
            return Value(np.ones(3), colour_attribute=getattr(node, "layer_name", getattr(node, "attribute_name", "")))
        if node.type in ("MIX", "MIX_RGB"):
            factor, first, second = (self.value(each, 0.5, depth) for each in inputs[:3])
            return mix(node, factor, first, second)
        if node.type == "VALTORGB":
            factor = self.value(inputs[0], 0.5, depth)
            middle = 0.5 if factor.image else factor.number
            spread = np.linspace(-0.15, 0.15, 7) if factor.guessed or factor.image else [0.0]
            colour = constant(np.mean([node.color_ramp.evaluate(middle + by) for by in spread], axis=0))
            return colour.guess(node.bl_label, factor) if len(spread) > 1 else colour
        colours = [self.value(each, 0.5, depth) for each in inputs if each.socket.type == "RGBA"]
        if not colours or output.socket.type != "RGBA" and node.type.startswith("TEX_"):
            return constant(0.5).guess(node.bl_label)
        if node.type in ("TEX_CHECKER", "TEX_BRICK"):
            return constant((colours[0].rgb + colours[1].rgb) / 2).guess(node.bl_label)
        if node.type == "INVERT" and not colours[0].image:
            return replace(colours[0], rgb=1 - colours[0].rgb).guess(node.bl_label)
        return colours[0].guess(node.bl_label)


def mix(node: bpy.types.Node, factor: Value, first: Value, second: Value) -> Value:
    share, blend = 0.5 if factor.image else factor.number, node.blend_type
    blended = {"MULTIPLY": first.rgb * second.rgb, "ADD": first.rgb + second.rgb, "MIX": second.rgb}
    result = Value(
        first.rgb + (blended.get(blend, first.rgb) - first.rgb) * share,
        first.image or second.image,
        second.colour_attribute if first.colour_attribute is None else first.colour_attribute,
        first.guessed | second.guessed,
    )
    is_tint = blend == "MULTIPLY" and share == 1 and not (first.image and second.image)
    is_plain = blend in blended and not result.image and result.colour_attribute is None
    is_exact = (is_tint or is_plain) and not factor.guessed and not factor.image
    return result if is_exact else result.guess(node.bl_label, factor)
