// Goes in front of the shaders that make one picture of a view from another.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) view: u32,
}

@vertex
fn vertex(invocation: Invocation) -> Fragment {
    let corner = covering_corner(invocation.vertex);
    return Fragment(vec4f(corner, 0.0, 1.0), uv_of_screen(corner), view_index(invocation));
}
