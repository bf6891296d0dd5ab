"""Which objects under a root fast64 exports, in which order, and why it misses the others.

It selects the hierarchy, duplicates the selection and exports what hangs on the root's copy. So it misses whatever
Blender will not select, and all that is below that.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy

SELECTED_TYPES = ("MESH", "EMPTY", "CAMERA", "CURVE")
COPY_NUMBER = re.compile(r"\.\d+$")


class Obstacle(NamedTuple):
    # It follows "an object that is".
    state: str
    remedy: str
    # Blender refuses with an error to select an object that is not in the view layer.
    stops_export: bool = False


class Missed(NamedTuple):
    obj: Any
    # The object itself, or the one above it that has the obstacle.
    culprit: Any
    obstacle: Obstacle


@dataclass
class Hierarchy:
    # In the view layer's order, in which they are duplicated. The root is not among them.
    members: list[Any] = field(default_factory=list)
    missed: list[Missed] = field(default_factory=list)
    root_obstacle: Obstacle | None = None


class Way(NamedTuple):
    """One way down the collections to an object. Each field names the collection that has the setting, if any."""

    excluded: str = ""
    disabled: str = ""
    unselectable: str = ""
    hidden: str = ""


def ways_down(layer: Any, above: Way) -> Iterator[tuple[Any, Way]]:
    """A collection hands its settings down, but can be included while the one around it is excluded."""
    collection = layer.collection
    way = Way(
        layer.name if layer.exclude else "",
        above.disabled or (layer.name if collection.hide_viewport else ""),
        above.unselectable or (layer.name if collection.hide_select else ""),
        above.hidden or (layer.name if layer.hide_viewport else ""),
    )
    for obj in collection.objects:
        yield obj, way
    for child in layer.children:
        yield from ways_down(child, way)


def of_collections(ways: list[Way], exports_hidden: bool) -> Obstacle | None:
    """Of an object's collections, one may let it be selected and another let it be seen."""
    if not ways:
        return Obstacle("not in this scene", "Link it to a collection here, or clear its parent.", True)
    included = [way for way in ways if not way.excluded]
    if not included:
        name = ways[0].excluded
        return Obstacle("in a collection that is excluded from the view layer", f"Tick {name} in the Outliner.", True)
    enabled = [way for way in included if not way.disabled]
    if not enabled:
        name = included[0].disabled
        return Obstacle("in a collection that is disabled in viewports", f"Enable {name} in the Outliner.")
    if all(way.unselectable for way in enabled):
        name = enabled[0].unselectable
        return Obstacle("in an unselectable collection", f"Allow the selection of {name} in the Outliner.")
    if not exports_hidden and all(way.hidden for way in enabled):
        return Obstacle("in a hidden collection", f"Show {enabled[0].hidden}, or turn on Export Hidden Geometry.")
    return None


def obstacle_of(obj: Any, ways: list[Way], exports_hidden: bool) -> Obstacle | None:
    if obj.type not in SELECTED_TYPES:
        return Obstacle(f"of the type {obj.type.replace('_', ' ').title()}", "Use a mesh or an empty in its place.")
    if obstacle := of_collections(ways, exports_hidden):
        return obstacle
    if obj.hide_viewport:
        return Obstacle("disabled in viewports", "Enable it in the Outliner.")
    if obj.hide_select:
        return Obstacle("unselectable", "Allow its selection in the Outliner.")
    if not exports_hidden and obj.hide_get():
        return Obstacle("hidden", "Show it, or turn on Export Hidden Geometry.")
    return None


def under(scene: Any, root: Any) -> Hierarchy:
    view_layer, exports_hidden = bpy.context.view_layer, scene.exportHiddenGeometry
    ways: dict[Any, list[Way]] = {}
    for obj, way in ways_down(view_layer.layer_collection, Way()):
        ways.setdefault(obj, []).append(way)
    # Blender's own `children` goes through every object each time.
    children: dict[Any, list[Any]] = {}
    for obj in bpy.data.objects:
        children.setdefault(obj.parent, []).append(obj)

    found = Hierarchy(root_obstacle=obstacle_of(root, ways.get(root, []), exports_hidden))
    reached = set()
    waiting: list[tuple[Any, Missed | None]] = [(root, None)]
    for parent, above in waiting:
        for obj in children.get(parent, []):
            missed = None
            if obstacle := obstacle_of(obj, ways.get(obj, []), exports_hidden):
                missed = Missed(obj, obj, obstacle)
            elif above:
                missed = above._replace(obj=obj)
            if missed:
                found.missed.append(missed)
            else:
                reached.add(obj)
            waiting.append((obj, missed))
    found.members = [obj for obj in view_layer.objects if obj in reached]
    return found


def innermost_first(layer: Any) -> Iterator[Any]:
    for child in layer.children:
        yield from innermost_first(child)
    if not layer.exclude:
        yield layer.collection


def as_copies_are_listed(members: list[Any]) -> list[Any]:
    """A view layer lists an object with the last of its collections, but for its very first, which no copy is."""
    collections = innermost_first(bpy.context.view_layer.layer_collection)
    last = {obj: number for number, collection in enumerate(collections) for obj in collection.objects}
    return sorted(members, key=last.__getitem__)


def as_copies_sort(members: list[Any]) -> list[Any]:
    """fast64 sorts by the names of its copies, whose numbers Blender hands out afresh in the members' order."""
    return sorted(members, key=lambda obj: COPY_NUMBER.sub("", obj.name) + ".001")
