// A mesh as it is seen, as the survey sees it, and as it casts its shadow.

override has_glow: bool;
override has_cursor: bool;
override is_unlit: bool;
override is_wire: bool;

const GRAVITY_GLOW = vec3f(0.08, 0.62, 0.85);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) first_uvs: vec4f,
    // The third of the model's own sets, then the paint's.
    @location(3) last_uvs: vec4f,
    @location(4) color: vec4f,
    @location(10) tangent: vec4f,
}

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) base_color: vec4f,
    // Metallic, roughness, the alpha cutoff, and a bit for each of the paints, set where it covers the material's
    // own value.
    @location(9) factors: vec4f,
    // Metres in one unit of height.
    @location(11) relief: f32,
    @location(12) pose: vec2u,
}

@vertex
fn vertex(invocation: Invocation, vertex: Vertex, instance: Instance) -> Fragment {
    var out: Fragment;
    out.view = view_index(invocation);
    let view = view_at(out.view);
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    let volume = dot(x, cross(y, z));
    let handedness = select(1.0, -1.0, volume < 0.0);
    var own = mat3x3f(vertex.position, vertex.normal, vertex.tangent.xyz);
    if is_posed {
        own = posed(invocation.vertex, instance.pose);
    }
    let normal = own[1] * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let along = own[2] * mat3x3f(x, y, z);
    out.position = vec4f(own[0], 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    out.normal = normal * handedness / max(length(normal), 1e-30);
    out.tangent = vec4f(along / max(length(along), 1e-30), vertex.tangent.w * handedness);
    out.to_eye = view.eye.xyz - out.position * view.eye.w;
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    if is_wire {
        // A little nearer than it is, so that a wireframe is not lost in its surface.
        out.clip.z *= select(1.0002, 1.0015, view.eye.w == 1.0);
    }
    if has_transmission {
        out.scales.x = pow(abs(volume), 1.0 / 3.0);
    }
    if has_height {
        out.scales.y = instance.relief;
    }
    out.first_uvs = vertex.first_uvs;
    out.last_uvs = vertex.last_uvs;
    out.even_uvs = vec4f(vertex.first_uvs.xy, vertex.last_uvs.zw);
    out.shading = 1.0 - vertex.color;
    out.tint = instance.base_color;
    out.factors = instance.factors;
    return out;
}

// Brighter along its edge, so that it reads as a path on any colour.
fn gravity_glow(in: Fragment) -> f32 {
    let value = largest(textureSample(gravity_paint, paint_sampler, in.last_uvs.zw).rgb);
    return value * (0.4 + 1.8 * value * (1.0 - value)) + 0.8 * value * (1.0 - value);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = base_color(in);
    let side = select(-1.0, 1.0, is_front);
    var shown = color.rgb;
    var opacity = select(1.0, color.a, is_blended);
    if !is_unlit {
        let light = shade(surface_of(in, color.rgb, side), in);
        shown = tone_map(light.rgb / max(light.a, 1e-3));
        opacity *= light.a;
    }
    if has_glow {
        shown = mix(shown, GRAVITY_GLOW, gravity_glow(in));
    }
    if has_cursor {
        shown = with_cursor(shown, in.position, smooth_normal_of(in, side));
    }
    if is_cut_out && color.a < in.factors.z {
        discard;
    }
    return vec4f(shown * opacity, opacity);
}

// Light is stopped whole or not at all, so glass counts as clear if most of the light gets through both of its sides.
fn lets_light_through(in: Fragment) -> bool {
    let color = base_color(in);
    var passing = 0.0;
    if has_transmission {
        var metallic = in.factors.x;
        if has_other_maps {
            metallic *= textureSample(metal_map, metal_sampler, uv_of(METAL_MAP, in)).b;
        }
        passing = transmission(in) * (1.0 - metallic) * dot(color.rgb * color.rgb, vec3f(1.0 / 3.0));
    }
    return ((is_cut_out || is_blended) && color.a < in.factors.z) || passing > 0.55;
}

struct Surveyed {
    // In the view's axes.
    @location(0) normal: vec4f,
    @location(1) bloom: vec4f,
}

@fragment
fn survey(in: Fragment, @builtin(front_facing) is_front: bool) -> Surveyed {
    let normal = vec4f(smooth_normal_of(in, select(-1.0, 1.0, is_front)), 0.0) * view_at(in.view).world_from_view;
    // A sign that is merely legible blooms little, and a filament much, but not without bound.
    let light = emission(in);
    let bloom = light * min(largest(light), 4.0) / (4.0 + largest(light) * 0.25);
    if lets_light_through(in) {
        discard;
    }
    return Surveyed(vec4f(normal.xyz * 0.5 + 0.5, 1.0), vec4f(select(bloom, vec3f(0.0), is_unlit), 1.0));
}

// Only what has holes or lets light through needs this to cast its shadow.
@fragment
fn shadow(in: Fragment) {
    if lets_light_through(in) {
        discard;
    }
}
