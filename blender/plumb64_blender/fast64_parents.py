"""Where fast64 puts the objects that are under a mesh, which is not always where Blender shows them.

It applies each mesh's rotation and scale, and the children then lose any shear that they had from it. From 2.5 it also
moves each mesh's origin to the root's, and makes up for that in the location of every object below, at any depth. So
a grandchild is moved twice. Those steps are followed here on matrices alone.
"""

from dataclasses import dataclass, field
from typing import Any

from mathutils import Matrix, Vector

# Less is the arithmetic's own error. The shift is in Blender's units.
LEAST_SHIFT, LEAST_SKEW = 2e-3, 1e-4


@dataclass
class Copy:
    """Its place is the parent's, times `link`, times `basis`. The topmost mesh has no parent here."""

    parent: "Copy | None"
    link: Matrix
    basis: Matrix
    # What has gone into the mesh's vertices.
    baked: Matrix
    # Blender's `matrix_world`, which does not follow a parent until the next update.
    stale_world: Matrix
    below: list["Copy"] = field(default_factory=list)

    def world(self) -> Matrix:
        return (self.parent.world() if self.parent else Matrix()) @ self.link @ self.basis


def is_same(one: Matrix, other: Matrix) -> bool:
    difference = one - other
    return difference.translation.length < LEAST_SHIFT and all(row.length < LEAST_SKEW for row in difference.to_3x3())


def without_shear(matrix: Matrix) -> Matrix:
    location, rotation, scale = matrix.decompose()
    return Matrix.LocRotScale(location, rotation.normalized(), scale)


def with_scale_applied(obj: Any, parent: Copy | None) -> Copy:
    above = parent.stale_world if parent else Matrix()
    if parent and obj.parent.type == "MESH":
        link, basis = above.inverted_safe(), without_shear(obj.matrix_world)
    else:
        basis = obj.matrix_basis.copy()
        link = (obj.matrix_local if parent else obj.matrix_world) @ basis.inverted_safe()
    baked = Matrix()
    if obj.type == "MESH":
        baked, basis = basis.to_3x3().to_4x4(), Matrix.Translation(basis.translation)
    return Copy(parent, link, basis, baked, above @ link @ basis)


def move_origin(copy: Copy, origin: Vector) -> None:
    before, after = copy.stale_world, copy.stale_world.copy()
    after.translation = origin
    above = copy.parent.stale_world if copy.parent else Matrix()
    copy.basis = without_shear((above @ copy.link).inverted_safe() @ after)
    copy.baked, copy.stale_world = after.inverted_safe() @ before @ copy.baked, after
    for other in copy.below:
        other.basis.translation += before.translation - origin


def add_copy(copies: dict[Any, Copy], obj: Any, family: set[Any]) -> Copy:
    if obj not in copies:
        above = add_copy(copies, obj.parent, family) if obj.parent in family else None
        copies[obj] = with_scale_applied(obj, above)
        while above:
            above.below.append(copies[obj])
            above = above.parent
    return copies[obj]


def mesh_above(root: Any, obj: Any) -> Any:
    while obj != root:
        obj = obj.parent
        if obj.type == "MESH":
            return obj
    return None


def misplaced(root: Any, members: list[Any], moves_origins: bool) -> dict[Any, Matrix]:
    """For each member that ends up elsewhere, what stands for its `matrix_world` in the export."""
    under_meshes = {obj: mesh for obj in members if (mesh := mesh_above(root, obj))}
    family = {*under_meshes, *under_meshes.values()}
    copies: dict[Any, Copy] = {}
    for obj in family:
        add_copy(copies, obj, family)
    if moves_origins:
        for obj in members:
            if obj in family and obj.type == "MESH":
                move_origin(copies[obj], root.matrix_world.translation)
    exported = {obj: copies[obj].world() @ copies[obj].baked for obj in under_meshes}
    return {obj: world for obj, world in exported.items() if not is_same(world, obj.matrix_world)}
