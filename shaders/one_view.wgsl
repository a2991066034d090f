// Goes in front of every shader that draws one view in a pass.

struct Invocation {
    @builtin(vertex_index) vertex: u32,
}

fn view_of(invocation: Invocation) -> View {
    return frame.views[0];
}
