"""Blender's materials as glTF's."""

import math
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from . import images
from .shading import Averager, Output, Socket, Value, constant

METALS = ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC")
GLASSES = ("BSDF_GLASS", "BSDF_REFRACTION")


@dataclass
class Texture:
    image: str | bytes
    """The `name_full` of one of Blender's images, or a PNG."""
    wrap: str = "REPEAT"
    transform: dict[str, Any] | None = None


@dataclass
class Look:
    name: str
    colour: list[float]
    """Linear RGBA."""
    metallic: float = 0.0
    roughness: float = 0.5
    emission: list[float] = field(default_factory=lambda: [0.0] * 3)
    emission_strength: float = 1.0
    transmission: float = 0.0
    alpha_mode: str = "OPAQUE"
    textures: dict[str, Texture] = field(default_factory=dict)
    """For the `colour`, `emission` and `normal`."""
    uv_map: str = ""
    colour_attribute: str | None = None
    guessed: set[str] = field(default_factory=set)
    is_procedural: bool = False
    """Whether its colour is one of the things guessed."""
    is_baked: bool = False


class Looks:
    """Fills a dictionary with the materials that are met."""

    def __init__(self, by_name: dict[str, Look]) -> None:
        self.by_name = by_name

    def __getitem__(self, name: str) -> Look:
        return self.by_name[name]

    def add(self, material: bpy.types.Material) -> str:
        if material.name_full not in self.by_name:
            self.by_name[material.name_full] = Translator(material).look
        return str(material.name_full)


def node_tree(material: bpy.types.Material) -> bpy.types.NodeTree | None:
    return material.node_tree if bpy.app.version >= (5, 0) or material.use_nodes else None


def surface(material: bpy.types.Material) -> Socket | None:
    tree = node_tree(material)
    output = tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))
    return Socket(output.inputs["Surface"]) if output else None


class Translator:
    def __init__(self, material: bpy.types.Material) -> None:
        self.look = Look(material.name, list(material.diffuse_color), material.metallic, material.roughness)
        self.averager = Averager()
        self.opacity = constant(1.0)
        self.shader = self.main_shader(surface(material))
        if self.shader:
            self.read(self.shader)

    def main_shader(self, socket: Socket | None) -> Output | None:
        """Of mixed shaders, the one with the greater share. Mixing with transparency sets the opacity."""
        shader = socket.source() if socket else None
        while isinstance(shader, Output) and shader.node.type in ("MIX_SHADER", "ADD_SHADER"):
            *factor, first, second = shader.inputs()[: 3 if shader.node.type == "MIX_SHADER" else 2]
            share = self.averager.value(factor[0], 0.5) if factor else constant(0.5)
            options = [first.source(), second.source()]
            kinds = [option.node.type if isinstance(option, Output) else None for option in options]
            if "BSDF_TRANSPARENT" in kinds:
                is_clear_first = kinds[0] == "BSDF_TRANSPARENT"
                self.opacity = share if is_clear_first or share.image else constant(1 - share.number)
                self.look.guessed |= share.guessed
                shader = options[is_clear_first]
            else:
                self.look.guessed.add(shader.node.bl_label)
                shader = options[kinds[0] is None or kinds[1] is not None and share.number > 0.5]
        return shader if isinstance(shader, Output) else None

    def read(self, shader: Output) -> None:
        look, kind = self.look, shader.node.type
        colour = self.averager.value(colour_input(shader), 0.8)
        look.colour_attribute = colour.colour_attribute
        look.colour[:3] = self.picture("colour", colour)
        look.is_procedural = bool(colour.guessed or colour.image and "colour" not in look.textures)
        look.metallic = self.number(shader, "Metallic", float(kind in METALS))
        look.roughness = self.number(shader, "Roughness", 0.5)
        look.transmission = self.number(shader, "Transmission Weight", float(kind in GLASSES))

        is_lamp = kind == "EMISSION"
        strength = self.averager.value(shader.input("Strength" if is_lamp else "Emission Strength"), 0.0)
        if strength.number > 0:
            glow = colour if is_lamp else self.averager.value(shader.input("Emission Color"), 0.0)
            look.emission = [part * strength.number for part in self.picture("emission", glow)]
            look.emission_strength = max(1.0, float(strength.rgb.mean()))
            look.guessed |= strength.guessed

        alpha = self.averager.value(shader.input("Alpha"), float(kind != "BSDF_TRANSPARENT"))
        if mask := alpha.image or self.opacity.image:
            look.alpha_mode, look.colour[3] = "MASK", 1.0
            # glTF takes opacity only from the colour's own image.
            if mask.socket.name != "Alpha" or not colour.image or colour.image.node.image != mask.node.image:
                look.guessed.add("Alpha map")
        else:
            look.colour[3] = alpha.number * self.opacity.number
            look.alpha_mode = "BLEND" if look.colour[3] < 1 else "OPAQUE"
        look.guessed |= alpha.guessed

        normal = (socket := shader.input("Normal")) and socket.source()
        if isinstance(normal, Output) and normal.node.type == "NORMAL_MAP":
            self.picture("normal", self.averager.value(normal.input("Color"), 0.5))
        elif isinstance(normal, Output):
            look.guessed.add(normal.node.bl_label)

    def number(self, shader: Output, name: str, default: float) -> float:
        value = self.averager.value(shader.input(name), default)
        self.look.guessed |= value.guessed | ({f"{name} map"} if value.image else set())
        return (0.0 if name == "Metallic" else 0.5) if value.image else value.number

    def picture(self, role: str, value: Value) -> list[float]:
        """Notes the value's image if glTF can map it, and returns its factor; else returns its mean colour."""
        self.look.guessed |= value.guessed
        rgb = value.rgb
        if value.image and not images.exists(value.image.node.image):
            self.look.guessed.add(f"missing image {value.image.node.image.name}")
            rgb = rgb * 0.6
        elif value.image and (texture := self.mapped(value.image)):
            self.look.textures[role] = texture
            if value.image.node.image.source == "TILED":
                self.look.guessed.add("UDIM tiles after the first")
        elif value.image:
            self.look.guessed.add("Image Texture without UVs")
            rgb = rgb * images.mean_colour(value.image.node.image)
        return list(np.nan_to_num(rgb).clip(0, 1).tolist())

    def mapped(self, image: Output) -> Texture | None:
        texture = Texture(image.node.image.name_full, image.node.extension)
        vector = image.inputs()[0].source()
        if isinstance(vector, Output) and vector.node.type == "MAPPING" and vector.node.vector_type == "POINT":
            values = [self.averager.value(vector.input(name), 0.0) for name in ("Location", "Rotation", "Scale")]
            self.look.guessed.update(*(value.guessed for value in values))
            (x, y, _), (_, _, turn), (across, up, _) = (value.rgb.tolist() for value in values)
            # glTF counts V from the top.
            offset = [x - up * math.sin(turn), 1 - y - up * math.cos(turn)]
            texture.transform = {"offset": offset, "rotation": turn, "scale": [across, up]}
            vector = vector.inputs()[0].source()
        if isinstance(vector, Output):
            if vector.socket.name != "UV":
                return None
            self.look.uv_map = getattr(vector.node, "uv_map", "") or self.look.uv_map
        return texture if image.node.projection == "FLAT" else None


def colour_input(shader: Output) -> Socket | None:
    return shader.input("Base Color") or shader.input("Color")
