//! Deciding the colour of every element.

use super::Session;
use crate::geometry::Vec3;
use crate::model::{ElementId, pair};
use crate::scene::Highlight;
use crate::viewer::settings::Settings;
use crate::viewer::theme;
use bevy_egui::egui::Color32;
use rustc_hash::{FxHashMap, FxHashSet};

/// A larger selection is coloured in the backdrop, since the foreground is rebuilt at every change.
const MOST_IN_FRONT: usize = 600;

/// With more clashes than this nearly all of the fabric has one, and tinting it would say nothing.
const MOST_TINTED: usize = 200;
/// An element that is this wide in two directions fills the view of a clash.
const BROAD: f64 = 2.0;
/// A whole wall in full colour would drown the duct that is the thing to move.
const FABRIC_TINT: f32 = 0.24;

/// What the colour of every element depends on.
#[derive(Clone, Copy, PartialEq)]
struct Scheme {
    elements: usize,
    visibility: u64,
    file_colours: bool,
    highlight: bool,
    tints_fabric: bool,
}

/// What the paint was last made from.
#[derive(Default)]
pub struct Painter {
    scheme: Option<Scheme>,
    selection: Vec<ElementId>,
    selected: FxHashSet<ElementId>,
    /// Elements whose highlight changed during the drag. They stay in front until it ends, so that
    /// the backdrop need not be drawn again.
    deferred: FxHashSet<ElementId>,
    /// Elements left out of the backdrop because they are in front.
    lifted: FxHashSet<ElementId>,
    epoch: u64,
}

impl Session {
    fn colour(&self, id: ElementId, settings: &Settings) -> Color32 {
        let (scene, is_selected) = (&self.workspace.scene, self.painter.selected.contains(&id));
        let (trade, [red, green, blue, _]) = (scene.building().element(id).trade, scene.building().facts(id).colour);
        let base = if settings.file_colours { Color32::from_rgb(red, green, blue) } else { theme::trade(trade) };
        let signal = match scene.highlight(id) {
            _ if !settings.highlight && !is_selected => return base,
            _ if is_selected && trade.is_fabric() => return theme::SELECTED,
            Highlight::None if is_selected && self.has_cleared(id) => return theme::GOOD,
            Highlight::None => return if is_selected { theme::SELECTED } else { base },
            Highlight::Pending => theme::PENDING,
            Highlight::Clearance => theme::CLEARANCE,
            Highlight::Duplicate => theme::DUPLICATE,
            Highlight::Hard => theme::HARD,
        };
        match trade.is_fabric() {
            false => signal,
            true if self.painter.scheme.is_some_and(|scheme| scheme.tints_fabric) => {
                base.lerp_to_gamma(signal, FABRIC_TINT)
            }
            true => base,
        }
    }

    /// The other element of the clash in view, if it is as broad as a wall or the selected one is buried in it.
    /// It is then only outlined, since a solid would hide what there is to see.
    pub fn outlined_obstacle(&self) -> Option<ElementId> {
        let ([a, b], scene) = (self.pair().filter(|_| self.ghosts)?, &self.workspace.scene);
        let [own] = self.selection[..] else { return None };
        let other = if own == a { b } else { a };
        let is_broad = scene.obb(other).half.cmpgt(Vec3::splat(BROAD / 2.0)).bitmask().count_ones() >= 2;
        (is_broad || scene.solid(other).contains(scene.obb(own).center)).then_some(other)
    }

    /// Whether the element is one of the clash in view, and that clash is gone.
    fn has_cleared(&self, id: ElementId) -> bool {
        let both = self.chosen.first().and_then(|&index| self.workspace.ledger.records[index].both());
        both.is_some_and(|[a, b]| [a, b].contains(&id) && self.workspace.scene.clashes().get(pair(a, b)).is_none())
    }

    fn foreground(&self, settings: &Settings) -> Vec<(ElementId, Color32)> {
        let own = |id: ElementId| (id, self.colour(id, settings));
        let mut front: FxHashMap<ElementId, Color32> =
            self.painter.deferred.iter().filter(|_| !self.ghosts).map(|&id| own(id)).collect();
        let hit = |id: ElementId| (id, theme::OBSTACLE.lerp_to_gamma(theme::HARD, 0.5));
        front.extend(self.balance().into_iter().flat_map(|balance| balance.new).flatten().map(hit));
        let obstacles = self.pair().into_iter().flatten().filter(|_| !self.chosen.is_empty());
        let outlined = self.outlined_obstacle();
        front.extend(obstacles.filter(|&id| Some(id) != outlined).map(|id| (id, theme::OBSTACLE)));
        let follower = |id: ElementId| {
            if self.drag.is_none() || self.workspace.scene.highlight(id) == Highlight::None {
                (id, theme::FOLLOWER)
            } else {
                own(id)
            }
        };
        front.extend(
            self.drag
                .iter()
                .flat_map(|drag| &drag.touched)
                .copied()
                .chain(self.preview.iter().flat_map(|(plan, _)| plan.moved()))
                .map(follower),
        );
        front.extend(self.selection.iter().take(MOST_IN_FRONT).map(|&id| own(id)));
        let mut front: Vec<_> = front.into_iter().filter(|&(id, _)| self.is_visible(id)).collect();
        front.sort_unstable_by_key(|&(id, _)| id);
        front
    }

    /// Brings [`Session::paint`] up to date, doing work only for what changed.
    pub fn repaint(&mut self, settings: &Settings) {
        self.workspace.scene.apply_edits();
        let mut changed = self.workspace.scene.take_repaint();
        if self.painter.selection != self.selection {
            changed.extend(
                self.painter
                    .selection
                    .iter()
                    .chain(&self.selection)
                    .filter(|_| self.selection.len().max(self.painter.selection.len()) > MOST_IN_FRONT),
            );
            changed.extend(&self.painter.selection);
            (self.painter.selection, self.painter.selected) =
                (self.selection.clone(), self.selection.iter().copied().collect());
        }
        let lifted: FxHashSet<ElementId> = self.drag.iter().flat_map(|drag| drag.touched.iter().copied()).collect();
        if self.drag.is_some() {
            self.painter.deferred.extend(changed.drain());
        } else {
            changed.extend(self.painter.deferred.drain());
        }
        changed.extend(lifted.symmetric_difference(&self.painter.lifted));
        self.painter.lifted = lifted;

        let count = self.workspace.scene.building().elements.len();
        let scene = &self.workspace.scene;
        // It waits for a drag and its verdicts, or the whole building could flicker between the two looks.
        let is_unsettled = self.drag.is_some() || scene.is_pending();
        let kept = self.painter.scheme.filter(|_| is_unsettled).map(|scheme| scheme.tints_fabric);
        let scheme = Some(Scheme {
            elements: count,
            visibility: self.visibility,
            file_colours: settings.file_colours,
            highlight: settings.highlight,
            tints_fabric: kept.unwrap_or(scene.clashes().len() <= MOST_TINTED),
        });
        let is_new_scheme = std::mem::replace(&mut self.painter.scheme, scheme) != scheme;
        let colour = |id: ElementId| {
            (self.is_visible(id) && !self.painter.lifted.contains(&id)).then(|| self.colour(id, settings))
        };
        let moved = self.drag.is_none() && self.painter.epoch != self.epoch;
        if is_new_scheme {
            self.paint.backdrop = (0..count as ElementId).map(colour).collect();
            self.paint.backdrop_revision += 1;
        } else {
            let updates: Vec<_> = changed
                .into_iter()
                .map(|id| (id, colour(id)))
                .filter(|&(id, new)| self.paint.backdrop[id as usize] != new)
                .collect();
            self.paint.backdrop_revision += u64::from(moved || !updates.is_empty());
            updates.into_iter().for_each(|(id, new)| self.paint.backdrop[id as usize] = new);
        }
        let foreground = self.foreground(settings);
        if foreground != self.paint.foreground || self.painter.epoch != self.epoch {
            (self.paint.foreground, self.paint.foreground_revision) = (foreground, self.paint.foreground_revision + 1);
        }
        self.painter.epoch = self.epoch;
    }
}
