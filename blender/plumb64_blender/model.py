"""The scene's collision or an actor's as one inline mesh, and which object each of its parts came from."""

import bisect
import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import actor_objects, fast64_scene, fast64_surface, fast64_warnings, geometry
from .client import Document, Problem
from .geometry import Array, Geometry

Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")
# In the game's units. Less is lost in the rounding.
NOTICEABLE = 0.5


@dataclass
class Part:
    name: str
    first_vertex: int
    first_triangle: int
    is_turned_over: bool


@dataclass
class Model:
    to_game: Matrix
    is_fast64: bool
    parts: list[Part] = field(default_factory=list)
    # In the game's units.
    points: Array = field(default_factory=lambda: np.empty((0, 3)))
    triangles: Array = field(default_factory=lambda: np.empty((0, 3), np.int32))
    mesh: Document = field(default_factory=dict)
    # A sentence for each object that fast64 exports otherwise than Blender shows it.
    warnings: list[str] = field(default_factory=list)

    def part_of_triangle(self, triangle: int) -> Part:
        return self.parts[bisect.bisect_right(self.parts, triangle, key=lambda part: part.first_triangle) - 1]

    def part_of_vertex(self, vertex: int) -> Part:
        return self.parts[bisect.bisect_right(self.parts, vertex, key=lambda part: part.first_vertex) - 1]


def uses_fast64(scene: Any) -> bool:
    return scene.plumb64.collection is None and fast64_scene.is_enabled()


def has_level(scene: Any) -> bool:
    """Whether there is a place to take the scene's own collision from."""
    return (scene.ootSceneExportObj if uses_fast64(scene) else scene.plumb64.collection) is not None


def to_game(scene: Any) -> Matrix:
    """From Blender's world. fast64 measures from the scene's object."""
    if not uses_fast64(scene):
        return Matrix.Scale(scene.plumb64.scale, 4) @ Y_UP
    origin = Matrix.Translation(-fast64_scene.root(scene).matrix_world.translation)
    return Matrix.Scale(scene.ootBlenderScale, 4) @ Y_UP @ origin


def level_meshes(objects: Iterable[Any]) -> dict[Any, Matrix]:
    return {obj: obj.matrix_world for obj in objects if obj.type == "MESH" and not actor_objects.owner(obj)}


def collision_meshes(objects: Iterable[Any]) -> list[Any]:
    return [obj for obj in objects if obj.type == "MESH" and not obj.ignore_collision]


def scaled_vertices(model: Model, scale: float) -> Document:
    # Blender's OBJ exporter keeps six decimals too, and all seventeen take twice as long to write.
    return {"vertices": np.round(model.points / scale, 6).ravel().tolist(), "scale": scale}


def tagged_surface(obj: Any, material: Any) -> Document:
    """The material's name comes first, as the first #Raw is the one that counts."""
    return {"name": f"{material.name} {obj.name}" if material else obj.name}


def fast64_materials() -> Callable[[Any, Any], Document]:
    """For one gathering, in which it reads each material once."""
    read = functools.cache(fast64_surface.read)

    def surface_of(obj: Any, material: Any) -> Document:
        if material is None:
            raise Problem(f"{obj.name} has faces with no material, which fast64 cannot export.")
        return read(material)

    return surface_of


class Gatherer:
    """Reads again only the objects that have changed."""

    def __init__(self) -> None:
        # By the object's name, with what else must be the same: a name can pass to another object.
        self.known: dict[str, tuple[tuple[Any, ...], Geometry]] = {}

    def gather(self, scene: Any) -> Model:
        bpy.context.evaluated_depsgraph_get()
        model = Model(to_game(scene), uses_fast64(scene))
        if model.is_fast64:
            self.add_scene_export(model, scene)
        elif scene.plumb64.collection:
            self.add_objects(model, level_meshes(scene.plumb64.collection.all_objects))
            model.mesh |= scaled_vertices(model, scene.plumb64.scale)
        else:
            raise Problem("Choose the collection that holds the collision.")
        return model

    def add_scene_export(self, model: Model, scene: Any) -> None:
        root = fast64_scene.root(scene)
        hierarchy = fast64_scene.hierarchy(scene, root)
        places = fast64_scene.Places(scene, root, hierarchy.members, model.to_game)
        own = actor_objects.owned_by(None, hierarchy)
        model.warnings += fast64_warnings.of_hierarchy(scene, own) + fast64_warnings.of_root(root)
        model.warnings += fast64_warnings.of_spawn_numbers(hierarchy.members)
        model.warnings += fast64_warnings.of_roomless(root, hierarchy.members)
        model.warnings += fast64_warnings.of_misplaced(root, (obj for obj in own.members if obj in places.misplaced))
        self.add_objects(model, {obj: places.in_world(obj) for obj in collision_meshes(own.members)})
        model.mesh |= fast64_scene.level(scene, hierarchy.members, places)
        # fast64 rounds halves to even, as this does.
        model.mesh["vertices"] = np.rint(model.points).astype(np.int64).ravel().tolist()

    def actor_model(self, scene: Any, root: Any) -> Model:
        """It has the scene's scale, out of which plumb64 takes the actor's."""
        bpy.context.evaluated_depsgraph_get()
        scale = scene.ootBlenderScale if uses_fast64(scene) else scene.plumb64.scale
        model = Model(Matrix.Scale(scale, 4) @ Y_UP, uses_fast64(scene))
        if model.is_fast64:
            self.add_collision_export(model, scene, root)
        else:
            self.add_objects(model, {obj: actor_objects.placement(obj) for obj in actor_objects.meshes(scene, root)})
        model.mesh |= scaled_vertices(model, scale)
        return model

    def add_collision_export(self, model: Model, scene: Any, root: Any) -> None:
        below = actor_objects.exported_below(scene, root)
        misplaced = fast64_scene.Places(scene, root, below.members, model.to_game).misplaced
        model.warnings += fast64_warnings.of_hierarchy(scene, below) + fast64_warnings.of_root(root)
        model.warnings += fast64_warnings.of_misplaced(root, misplaced)
        placements = {obj: actor_objects.placement(obj) for obj in collision_meshes([root, *below.members])}
        for obj in placements.keys() & misplaced.keys():
            placements[obj] = placements[root] @ root.matrix_world.inverted_safe() @ misplaced[obj]
        self.add_objects(model, placements)

    def geometry_of(self, obj: Any, placement: Matrix, is_fast64: bool) -> Geometry:
        applied = fast64_scene.applied_matrix(obj, placement) if is_fast64 else None
        identity = (geometry.settings_of(obj), applied)
        if obj.name not in self.known or self.known[obj.name][0] != identity:
            shape = geometry.as_shown(obj) if applied is None else geometry.as_exported(obj, applied)
            self.known[obj.name] = (identity, shape)
        return self.known[obj.name][1]

    def add_objects(self, model: Model, placements: dict[Any, Matrix]) -> None:
        points, triangles = [model.points], [model.triangles]
        numbers: list[Array] = [np.empty(0, np.int32)]
        surfaces: list[Document] = []
        surface_of = fast64_materials() if model.is_fast64 else tagged_surface
        vertex_count = triangle_count = 0
        for obj, placement in placements.items():
            shape = self.geometry_of(obj, placement, model.is_fast64)
            turns = fast64_scene.turns_faces_over(obj, placement) if model.is_fast64 else placement.determinant() < 0
            if shape.deviation * model.to_game.median_scale > NOTICEABLE:
                model.warnings.append(fast64_warnings.of_shape(obj))
            if turns != (placement.determinant() < 0):
                model.warnings.append(fast64_warnings.of_inside_out(obj))
            model.parts.append(Part(obj.name, vertex_count, triangle_count, turns))
            points.append(geometry.transformed(shape.points, model.to_game @ placement))
            triangles.append((shape.triangles[:, ::-1] if turns else shape.triangles) + vertex_count)
            materials = [slot.material for slot in obj.material_slots] or [None]
            used, slots = np.unique(np.minimum(shape.slots, len(materials) - 1), return_inverse=True)
            numbers.append(slots + len(surfaces))
            surfaces.extend(surface_of(obj, materials[slot]) for slot in used)
            vertex_count += len(shape.points)
            triangle_count += len(shape.triangles)
        model.points, model.triangles = np.concatenate(points), np.concatenate(triangles)
        if not np.isfinite(model.points).all():
            raise Problem("A vertex has a coordinate that is not a number.")
        model.mesh["triangles"] = model.triangles.ravel().tolist()
        model.mesh["triangle_surfaces"] = np.concatenate(numbers).tolist()
        model.mesh["surfaces"] = surfaces
