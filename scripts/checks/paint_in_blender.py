"""Run by Blender: imports the crate that check-exports painted, and looks for the red dab where it was laid."""

import sys

import bpy
import numpy
from mathutils import Vector, geometry


def is_red_at(x: float, y: float) -> bool:
    """Whether the base colour is red where a ray along glTF's -Z meets the model. Blender's Z is up."""
    context = bpy.context
    ray = Vector((x, -5, y)), Vector((0, 1, 0))
    is_hit, point, _, index, found, matrix = context.scene.ray_cast(context.evaluated_depsgraph_get(), *ray)
    assert is_hit, "the ray missed the model"
    mesh, face = found.data, found.data.polygons[index]
    corners = [matrix @ mesh.vertices[vertex].co for vertex in face.vertices]
    uvs = [mesh.uv_layers[0].data[loop].uv.to_3d() for loop in face.loop_indices]
    uv = geometry.barycentric_transform(point, *corners, *uvs)
    nodes = mesh.materials[face.material_index].node_tree.nodes
    image = next(node.image for node in nodes if node.type == "TEX_IMAGE")
    start = 4 * (int(uv.y * image.size[1]) * image.size[0] + int(uv.x * image.size[0]))
    red, green, blue = image.pixels[start : start + 3]
    return bool(red > 0.95 and green < 0.05 and blue < 0.05)


# The importer of Blender 3.4 uses a name that Debian's numpy no longer has.
vars(numpy).setdefault("bool", bool)
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[-1])
assert is_red_at(0.1, 0.1) and not is_red_at(-0.1, 0.1) and not is_red_at(0.1, -0.1), "the paint is not in place"
print(f"Blender {bpy.app.version_string} has the paint in place")
