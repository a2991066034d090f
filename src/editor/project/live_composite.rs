//! A composite that never holds up a frame.
//!
//! A stroke changes a few tiles, and those are made at once. A change to a fill or to the order of the layers can change
//! thousands. Then a job first makes a small draft, which is shown within a few frames, and another makes the real image.

use std::sync::{Arc, OnceLock};

use crate::jobs::{self, Job};
use crate::paint::{BaseLayer, Composite, Ply};

/// The longest side of a draft.
const DRAFT_SIDE: u32 = 512;

pub struct LiveComposite {
    /// What it is to lie on, which `fine` does once it has caught up.
    base: Arc<BaseLayer>,
    draft_base: Arc<OnceLock<Arc<BaseLayer>>>,
    fine: Composite,
    /// With the plies that it stands for.
    draft: Option<(Composite, Vec<Ply>)>,
    work: Option<Work>,
}

struct Work {
    job: Job<Composite>,
    plies: Vec<Ply>,
    is_draft: bool,
}

impl LiveComposite {
    pub fn new(base: BaseLayer, is_whole: bool) -> Self {
        let base = Arc::new(base);
        Self { fine: Composite::new(base.clone(), is_whole), base, draft_base: Arc::default(), draft: None, work: None }
    }

    pub fn base(&self) -> &BaseLayer {
        &self.base
    }

    /// The old image stays on show in the meantime, if it is of the same kind.
    pub fn rebase(&mut self, base: BaseLayer) {
        let is_same_kind = base.underlay.role == self.base.underlay.role && base.size() == self.base.size();
        let earlier = std::mem::replace(self, Self::new(base, self.fine.is_whole()));
        if is_same_kind {
            self.fine = earlier.fine;
        }
    }

    /// At its full size, and perhaps out of date.
    pub fn fine(&self) -> &Composite {
        &self.fine
    }

    pub fn draft(&self) -> Option<&Composite> {
        self.draft.as_ref().map(|(draft, _)| draft)
    }

    pub fn is_behind(&self) -> bool {
        self.work.is_some()
    }

    /// Unless it `may_lag`, it is up to date afterwards however long that takes.
    pub fn follow(&mut self, plies: Vec<Ply>, may_lag: bool) {
        if let Some(Work { job, plies, is_draft }) = self.work.take_if(|work| work.job.is_finished()) {
            match job.wait() {
                Ok(draft) if is_draft => self.draft = Some((draft, plies)),
                Ok(fine) => jobs::discard(std::mem::replace(&mut self.fine, fine)),
                Err(error) => {
                    log::error!("a composite failed: {error:#}");
                    return;
                }
            }
        }
        let is_rebased = !Arc::ptr_eq(&self.base, &self.fine.base);
        let is_quick = || if is_rebased { !Ply::have_fill(&plies) } else { self.fine.is_quick_to_follow(&plies) };
        if !may_lag || self.work.is_none() && is_quick() {
            (self.work, self.draft) = (None, None);
            if is_rebased {
                self.fine = Composite::new(self.base.clone(), self.fine.is_whole());
            }
            return self.fine.follow(plies);
        }
        let has_draft = self.draft.as_ref().is_some_and(|(_, drafted)| Ply::are_built_alike(drafted, &plies));
        let is_nearly_there = || !is_rebased && self.draft.is_none() && self.fine.is_nearly(&plies);
        let needs_draft = !has_draft && !is_nearly_there() && self.base.size().iter().any(|side| *side > DRAFT_SIDE);
        // A draft that is under way is always finished, or a slider's drag would show nothing until it ended.
        self.work.take_if(|work| needs_draft && !work.is_draft);
        if self.work.is_none() {
            let job = if needs_draft { self.drafting(plies.clone()) } else { self.refining(plies.clone(), is_rebased) };
            self.work = Some(Work { job, plies, is_draft: needs_draft });
        }
    }

    fn drafting(&self, plies: Vec<Ply>) -> Job<Composite> {
        let (base, draft_base, is_whole) = (self.base.clone(), self.draft_base.clone(), self.fine.is_whole());
        Job::spawn(move |progress| {
            let shrinking = base.size().into_iter().fold(1, u32::max).div_ceil(DRAFT_SIDE);
            let size = base.size().map(|side| (side / shrinking).max(1));
            let small = || Arc::new(BaseLayer::new(base.underlay.clone(), base.atlas.pieces.clone(), size));
            let plies = plies.iter().map(|ply| ply.shrunk(size)).collect();
            Composite::new(draft_base.get_or_init(small).clone(), is_whole).followed(plies, progress)
        })
    }

    fn refining(&self, plies: Vec<Ply>, is_rebased: bool) -> Job<Composite> {
        let start =
            if is_rebased { Composite::new(self.base.clone(), self.fine.is_whole()) } else { self.fine.clone() };
        Job::spawn(move |progress| start.followed(plies, progress))
    }
}
