// Goes in front of every shader that draws both eyes in one pass.

struct Invocation {
    @builtin(vertex_index) vertex: u32,
    @builtin(view_index) view: u32,
}

fn view_index(invocation: Invocation) -> u32 {
    return invocation.view;
}

fn view_at(index: u32) -> View {
    return frame.views[index];
}
