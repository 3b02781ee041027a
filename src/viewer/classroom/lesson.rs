//! What every lesson has, and how lessons write their figures.

use super::framing::Outlook;
use super::inputs::{Choice, Input};
use super::question::Question;
use super::stage::Stage;
use crate::geometry::{Solid, Vec3};
use crate::lessons::working::{Line, Tone};
use crate::model::length::{UNSEEN, Units, round_to};
use crate::narrow_phase::explain::Explanation;
use crate::scene::Check;
use crate::viewer::camera::Camera;
use bevy_egui::egui::{Rect, Ui};

/// What is written round the picture.
pub struct Board {
    /// The working, under the picture.
    pub lines: Vec<Line>,
    /// What it all comes to, above the picture. It is shown only with the answer.
    pub sentence: String,
}

/// A word or two in large type, for which the board's sentence gives the reason.
pub struct Verdict {
    pub words: &'static str,
    pub tone: Tone,
}

impl Verdict {
    pub fn of(explanation: &Explanation) -> Self {
        Self { words: explanation.headline(), tone: if explanation.kind.is_some() { Tone::Clash } else { Tone::Clear } }
    }
}

/// What a lesson's panel cannot do for itself.
pub enum Request {
    LookAlong(Vec3),
    OpenModels,
    OpenDemo,
    SaveWorksheet,
}

/// Without `reveal`, nothing that a lesson draws, names or greys out may depend on an answer.
pub trait Lesson: Send + Sync {
    /// The method, and none of its results.
    fn text(&self) -> &'static str;
    fn outlook(&self) -> Outlook;
    /// The points that must be in view.
    fn extent(&mut self, camera: &Camera) -> Vec<Vec3>;
    fn inputs(&mut self) -> Vec<Input<'_>>;
    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request>;
    fn draw(&mut self, stage: &mut Stage, reveal: bool);
    fn board(&mut self) -> Board;
    fn question(&mut self) -> Option<Question>;
    /// The scene as named convex solids, for a project file.
    fn solids(&self) -> Vec<(String, Solid)>;

    fn verdict(&mut self) -> Option<Verdict> {
        None
    }

    /// Its picture tells the story, so its working can wait until it is asked for.
    fn starts_folded(&self) -> bool {
        false
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        Vec::new()
    }

    /// Those of its typed lengths.
    fn units(&self) -> Units {
        Units::Metres
    }

    /// The name of the open tab or step, if it has several.
    fn part(&self) -> Option<&'static str> {
        None
    }

    /// Returns whether it has one of that name.
    fn open_part(&mut self, _name: &str) -> bool {
        false
    }

    /// Draws a diagram in a part of the picture's place, if it has one. Returns what is left for the scene.
    fn diagram(&mut self, _ui: &mut Ui, place: Rect, _reveal: bool) -> Rect {
        place
    }

    /// It is shown the open model, and each that is opened later. Returns whether it is about that just now.
    fn see_model(&mut self, _check: &Check) -> bool {
        false
    }

    /// Another thread is working for it.
    fn is_busy(&self) -> bool {
        false
    }

    fn worksheet(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Lessons write lengths as a blackboard would, unless that would make a small one look like none.
pub fn metres(length: f64) -> String {
    if (UNSEEN..0.01).contains(&length.abs()) { millimetres(length) } else { format!("{:.2} m", round_to(length, 2)) }
}

pub fn millimetres(length: f64) -> String {
    Units::Millimetres.show(length)
}

pub fn named<const N: usize>(solids: [(&str, Solid); N]) -> Vec<(String, Solid)> {
    solids.map(|(name, solid)| (name.into(), solid)).into()
}
