//! Scattered copies that do nothing but stand there, gathered so that ten thousand cost a frame no more than one.
//!
//! They are objects like any other. But whatever looks through a scene in every frame goes through its *notable* objects
//! and its crowds, and so never meets them one by one. The first copy of each crowd stays notable, and stands for the rest.

use std::sync::Arc;

use super::{BodyKind, Object, ObjectId, Properties};
use crate::geometry::{Affine, Bounds, Copies, Placement};

#[derive(Default)]
pub struct Scenery {
    /// For each of the scene's objects, that object if it is of a scattered copy.
    scattered: Vec<Option<Arc<Object>>>,
    /// The places of all that is in no crowd.
    pub(super) notable: Vec<usize>,
    /// What each copy and each of its nodes stands on, and where it is on that.
    locals: foldhash::HashMap<ObjectId, (Option<ObjectId>, Placement)>,
    pub crowds: Vec<Crowd>,
}

/// Copies that look alike, and stand on one object.
pub struct Crowd {
    pub holder: Option<ObjectId>,
    pub sample: ObjectId,
    /// In the order of `copies`, which are in the holder's space.
    pub members: Vec<ObjectId>,
    pub copies: Arc<Copies>,
}

fn is_inert(own: &Properties) -> bool {
    let acts = own.role.is_some() || !own.trigger.is_empty() || own.sound.is_some() || own.avatar.is_some();
    let moves = own.animation.is_some() || !own.forces.is_empty() || own.side_on.is_some();
    !acts && !moves && own.light.is_none() && !own.start
}

fn can_join(members: &[Arc<Object>]) -> bool {
    let (owner, own) = (&members[0], &members[0].properties);
    let is_plain = own.body == BodyKind::None && own.visible && own.opacity == 1.0 && !owner.has_edited_nodes;
    is_plain && owner.link.is_some() && members.iter().all(|member| is_inert(&member.properties))
}

impl Scenery {
    /// An edit that has touched no scattered copy leaves `earlier` as it is.
    pub(super) fn of(objects: &[Arc<Object>], earlier: Option<&Arc<Self>>) -> Arc<Self> {
        let is_as_known = |(object, known): (&Arc<Object>, &Option<Arc<Object>>)| match known {
            Some(known) => Arc::ptr_eq(object, known),
            None => !object.properties.scattered,
        };
        let holds = |own: &&Arc<Self>| {
            own.scattered.len() == objects.len() && objects.iter().zip(&own.scattered).all(is_as_known)
        };
        earlier.filter(holds).cloned().unwrap_or_else(|| Arc::new(Self::new(objects)))
    }

    fn new(objects: &[Arc<Object>]) -> Self {
        let (mut scenery, mut places) = (Self::default(), foldhash::HashMap::default());
        let mut gathered: Vec<(Crowd, Bounds, Vec<Affine>)> = Vec::new();
        for members in objects.chunk_by(|_, next| next.model.is_some()) {
            let (owner, own, first) = (&members[0], &members[0].properties, scenery.scattered.len());
            scenery.scattered.extend(members.iter().map(|member| own.scattered.then(|| member.clone())));
            let placed = (own.scattered && can_join(members)).then(|| scenery.place(members));
            let Some((holder, placed, bounds)) = placed.filter(|(_, placed, _)| !placed.mirrors()) else {
                scenery.notable.extend(first..first + members.len());
                continue;
            };
            let finish = [own.roughness, own.metallic].map(|factor| factor.map(f32::to_bits));
            let key = (holder, owner.link, own.color.0, finish, own.variant.as_deref());
            if let Some(&place) = places.get(&key) {
                let (crowd, _, placements): &mut (Crowd, _, Vec<_>) = &mut gathered[place];
                crowd.members.push(owner.id);
                placements.push(placed);
            } else {
                places.insert(key, gathered.len());
                gathered.push((
                    Crowd { holder, sample: owner.id, members: Vec::new(), copies: Arc::default() },
                    bounds,
                    Vec::new(),
                ));
                scenery.notable.extend(first..first + members.len());
            }
        }
        let crowd = |(crowd, bounds, placements)| Crowd { copies: Arc::new(Copies::new(placements, bounds)), ..crowd };
        Self { crowds: gathered.into_iter().map(crowd).filter(|crowd| !crowd.members.is_empty()).collect(), ..scenery }
    }

    /// Notes where a copy and its nodes are. Returns its holder, its place on that, and its bounds in its own space.
    fn place(&mut self, members: &[Arc<Object>]) -> (Option<ObjectId>, Affine, Bounds) {
        for member in members {
            let above =
                member.parent.and_then(|parent| self.local(parent)).unwrap_or((member.parent, Placement::default()));
            self.locals.insert(member.id, (above.0, member.properties.placed_under(&above.1)));
        }
        let placed = |member: &Object| self.locals[&member.id].1.affine();
        let to_own = placed(&members[0]).inverse().unwrap_or_default();
        let each = members
            .iter()
            .flat_map(|member| member.meshes().map(|mesh| mesh.bounds().transformed(&(to_own * placed(member)))));
        (self.locals[&members[0].id].0, placed(&members[0]), each.fold(Bounds::EMPTY, Bounds::union))
    }

    /// What a scattered object stands on, and where it is on that.
    pub(super) fn local(&self, id: ObjectId) -> Option<(Option<ObjectId>, Placement)> {
        self.locals.get(&id).copied()
    }
}
