//! Something that was dragged out of a panel and let go of, until the scene has the pointer again.

/// The scene gets the pointer back within so many frames of the end of a drag, unless it is still over a panel.
const PATIENCE: u8 = 3;

pub struct Dropped<T>(Option<(T, u8)>);

impl<T> Default for Dropped<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Dropped<T> {
    pub fn new(thing: T) -> Self {
        Self(Some((thing, PATIENCE)))
    }

    /// The thing and where it came down, once `find` has a place for it.
    pub fn land<P>(&mut self, context: &egui::Context, find: impl FnOnce() -> Option<P>) -> Option<(T, P)> {
        let (thing, frames) = self.0.take()?;
        context.request_repaint();
        let Some(place) = find() else {
            self.0 = frames.checked_sub(1).map(|left| (thing, left));
            return None;
        };
        Some((thing, place))
    }
}
