// Goes in front of every shader that draws both eyes in one pass.

struct Invocation {
    @builtin(vertex_index) vertex: u32,
    @builtin(view_index) view: u32,
}

fn view_of(invocation: Invocation) -> View {
    return frame.views[invocation.view];
}
