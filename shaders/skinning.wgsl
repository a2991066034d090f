// A vertex moved by its morph targets and then by its joints, as `Binding::posed` does it.

override is_posed: bool;

// For each vertex, its stored position, normal and tangent. Beside them stand the rows at which its morphs start, at
// which its joints start, and at which those end. A morph is three rows of moves, each with the target's index; a joint
// is one, of its index and its weight.
@group(3) @binding(0) var<storage> binding: array<vec4u>;
// For each pose, three rows for each joint, and then one for each morph target's weight.
@group(3) @binding(1) var<storage> poses: array<vec4f>;

// The columns are a position, a normal and a tangent.
fn vectors_at(row: u32) -> mat3x3f {
    return mat3x3f(
        bitcast<vec3f>(binding[row].xyz),
        bitcast<vec3f>(binding[row + 1u].xyz),
        bitcast<vec3f>(binding[row + 2u].xyz),
    );
}

// `pose` has the rows at which its joints and its weights start.
fn posed(vertex: u32, pose: vec2u) -> mat3x3f {
    let own = vertex * 3u;
    let first_joint = binding[own + 1u].w;
    let end = binding[own + 2u].w;
    var vectors = vectors_at(own);
    for (var row = binding[own].w; row < first_joint; row += 3u) {
        vectors += vectors_at(row) * poses[pose.y + binding[row].w].x;
    }
    if first_joint == end {
        return vectors;
    }
    var blend = mat3x4f();
    for (var row = first_joint; row < end; row++) {
        let joint = pose.x + binding[row].x * 3u;
        blend += mat3x4f(poses[joint], poses[joint + 1u], poses[joint + 2u]) * bitcast<f32>(binding[row].y);
    }
    let x = blend[0].xyz;
    let y = blend[1].xyz;
    let z = blend[2].xyz;
    let normal = vectors[1] * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
    return mat3x3f(vec4f(vectors[0], 1.0) * blend, normal, vectors[2] * mat3x3f(x, y, z));
}
