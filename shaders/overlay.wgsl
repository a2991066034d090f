// Handles, previews and outlines: flat colour, drawn once where it is hidden and once where it is seen.

override opacity: f32;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

// A little nearer than it is, so that a line on a surface is not lost in it.
fn in_front(clip: vec4f) -> vec4f {
    return vec4f(clip.xy, min(clip.z * 1.003, abs(clip.w)), clip.w);
}

@vertex
fn solid(invocation: Invocation, @location(0) position: vec3f, @location(1) color: vec4f) -> Fragment {
    let clip = view_at(view_index(invocation)).clip_from_world * vec4f(position, 1.0);
    return Fragment(vec4f(clip.xy, clip.z * 1.003, clip.w), color);
}

// The end of a segment, brought in front of the eye if it is behind.
fn cut(end: vec4f, other: vec4f) -> vec4f {
    return select(end, mix(end, other, (frame.near - end.w) / (other.w - end.w)), end.w < frame.near);
}

// Each instance is a segment, widened on the screen into a strip of two triangles.
@vertex
fn segment(
    invocation: Invocation,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width: f32,
) -> Fragment {
    let clip_from_world = view_at(view_index(invocation)).clip_from_world;
    let whole_start = clip_from_world * vec4f(start, 1.0);
    let whole_end = clip_from_world * vec4f(end, 1.0);
    if max(whole_start.w, whole_end.w) <= frame.near {
        return Fragment(vec4f(0.0, 0.0, -1.0, 1.0), color);
    }
    let a = cut(whole_start, whole_end);
    let b = cut(whole_end, whole_start);
    let along = (b.xy / b.w - a.xy / a.w) * frame.pixels;
    let aside = vec2f(-along.y, along.x) / max(length(along), 1e-9) * width * frame.pixels_per_point / frame.pixels;
    let clip = select(a, b, invocation.vertex >= 2u);
    let side = f32(invocation.vertex & 1u) * 2.0 - 1.0;
    return Fragment(in_front(clip + vec4f(aside * side * clip.w, 0.0, 0.0)), color);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(in.color.rgb, 1.0) * in.color.a * opacity;
}
