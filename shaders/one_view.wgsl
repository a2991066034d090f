// Goes in front of every shader that draws one view in a pass.

struct Invocation {
    @builtin(vertex_index) vertex: u32,
}

fn view_index(invocation: Invocation) -> u32 {
    return 0u;
}

fn view_at(index: u32) -> View {
    return frame.views[0];
}
