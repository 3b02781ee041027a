//! The lessons. Every figure in them comes from the functions that `plenum check` uses.

mod axes;
mod blocks;
mod boxes_lie;
mod clearance;
mod depth;
mod hierarchies;
mod moving;
mod plan;
mod stage;
mod sweep_and_prune;

use super::camera::Camera;
use super::commands::{self, Menu};
use super::session::Session;
use super::shell::Viewer;
use super::{theme, widgets};
use crate::error::{Error, Result};
use crate::formats::project::{Project, TypedElement};
use crate::geometry::Solid;
use crate::lessons::LESSONS;
use crate::model::length::{Units, round_to};
use bevy_egui::egui::{self, RichText, Ui};
use stage::Stage;

/// A question for the room.
struct Check {
    question: &'static str,
    answers: &'static [&'static str],
    right: usize,
    reason: &'static str,
}

trait Lesson: Send {
    fn text(&self) -> &'static str;
    fn check(&self) -> Check;
    /// The view to start from. A camera that looks straight down is not orbited.
    fn camera(&self) -> Camera;
    /// The controls and figures. Without `reveal`, nothing may give the answer away.
    fn panel(&mut self, ui: &mut Ui, camera: &mut Camera, reveal: bool);
    /// The picture. Returns the sentence to show under it.
    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String;
    /// The scene as named convex solids, for a project file.
    fn solids(&self) -> Vec<(String, Solid)>;
}

enum Subject {
    Numbered(usize),
    /// A pair from the open building.
    Pair(Box<axes::Axes>),
}

impl Subject {
    fn start(&self) -> Box<dyn Lesson> {
        fn new<L: Lesson + Default + 'static>() -> Box<dyn Lesson> {
            Box::<L>::default()
        }
        const IN_ORDER: [fn() -> Box<dyn Lesson>; LESSONS.len()] = [
            new::<plan::Plan>,
            new::<axes::Axes>,
            new::<depth::Depth>,
            new::<sweep_and_prune::SweepAndPrune>,
            new::<hierarchies::Hierarchies>,
            new::<clearance::Clearance>,
            new::<blocks::Blocks>,
            new::<moving::Moving>,
            new::<boxes_lie::BoxesLie>,
        ];
        match self {
            Self::Pair(pair) => pair.clone(),
            Self::Numbered(index) => IN_ORDER[*index](),
        }
    }
}

pub struct Classroom {
    pub presenting: bool,
    pub hides_answer: bool,
    subject: Subject,
    lesson: Box<dyn Lesson>,
    camera: Camera,
    /// The answer that the room gave to the check.
    given: Option<usize>,
}

/// Lessons write lengths as a blackboard would.
fn metres(length: f64) -> String {
    format!("{:.2} m", round_to(length, 2))
}

fn millimetres(length: f64) -> String {
    Units::Millimetres.show(length)
}

fn named<const N: usize>(solids: [(&str, Solid); N]) -> Vec<(String, Solid)> {
    solids.map(|(name, solid)| (name.into(), solid)).into()
}

/// A figure that is a question mark while the answer is hidden.
fn answer(ui: &mut Ui, reveal: bool, name: &str, value: impl Into<String>) {
    widgets::fact(ui, name, if reveal { value.into() } else { "?".into() });
}

impl Classroom {
    pub fn new(index: usize) -> Self {
        Self::on(Subject::Numbered(index))
    }

    fn on(subject: Subject) -> Self {
        let lesson = subject.start();
        Self { presenting: false, hides_answer: false, camera: lesson.camera(), lesson, subject, given: None }
    }

    /// Opens a lesson, keeping the classroom's switches.
    pub fn open(viewer: &mut Viewer, index: usize) {
        let (presenting, hides_answer) =
            viewer.classroom.as_ref().map_or((false, false), |old| (old.presenting, old.hides_answer));
        viewer.session.cancel_drag();
        viewer.classroom = Some(Self { presenting, hides_answer, ..Self::new(index) });
    }

    /// The stepping view on the session's pair.
    pub fn explaining(session: &Session, units: Units) -> Option<Self> {
        let (pair, scene) = (session.pair()?, &session.workspace.scene);
        let solids = pair.map(|id| scene.solid(id));
        let explanation = scene.checker().explain(scene.building(), pair, solids.each_ref());
        let same_class = scene.building().same_class(pair);
        Some(Self::on(Subject::Pair(Box::new(axes::Axes::of_pair(
            solids,
            pair.map(|id| session.name(id)),
            &explanation,
            same_class,
            units,
        )))))
    }

    pub fn reset(&mut self) {
        self.lesson = self.subject.start();
        (self.camera, self.given) = (self.lesson.camera(), None);
    }

    pub fn save(&self, path: &std::path::Path) -> Result<()> {
        if Project::read(path).is_ok_and(|old| old.has_decisions() || !old.models.is_empty()) {
            return Err(Error::file(path, "it is a project with models or decisions; choose another name"));
        }
        let mut project = Project::default();
        project.elements =
            self.lesson.solids().iter().map(|(name, solid)| TypedElement::of(name, "", "", solid)).collect();
        project.save(path)
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.label(self.lesson.text());
        ui.separator();
        ui.spacing_mut().slider_width = ui.available_width() * 0.36;
        self.lesson.panel(ui, &mut self.camera, !self.hides_answer);
        let (check, given) = (self.lesson.check(), &mut self.given);
        ui.separator();
        ui.weak("Ask the room");
        ui.label(widgets::bold(check.question));
        ui.horizontal_wrapped(|ui| {
            check.answers.iter().enumerate().for_each(|(index, text)| _ = ui.radio_value(given, Some(index), *text))
        });
        if let Some(given) = *given {
            let (verdict, colour) =
                if given == check.right { ("✓ Right.", theme::GOOD) } else { ("✗ Not quite.", theme::HARD) };
            ui.label(RichText::new(format!("{verdict} {}", check.reason)).color(theme::ink(ui, colour)));
        }
    }
}

fn toolbar(ui: &mut Ui, viewer: &mut Viewer, number: Option<usize>) {
    ui.horizontal_wrapped(|ui| {
        for (label, to) in [
            ("◀", number.and_then(|index| index.checked_sub(1))),
            ("▶", number.map(|index| index + 1).filter(|&next| next < LESSONS.len())),
        ] {
            let button = widgets::button(ui, to.is_some(), label, to.map_or("", |index| LESSONS[index].title));
            if let Some(index) = to.filter(|_| button.clicked()) {
                Classroom::open(viewer, index);
            }
        }
        ui.label(widgets::bold(
            number.map_or("Explain this clash".into(), |index| format!("{}. {}", index + 1, LESSONS[index].title)),
        ));
        ui.separator();
        ["Hide the answer", "Presentation", "Reset", "Save scene…"]
            .into_iter()
            .for_each(|label| commands::button(ui, viewer, Menu::Learn, label));
        commands::button(ui, viewer, Menu::File, "Export view as PNG…");
        commands::button(ui, viewer, Menu::Learn, "Back to the model");
    });
}

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let number = viewer
        .classroom
        .as_ref()
        .and_then(|classroom| if let Subject::Numbered(index) = classroom.subject { Some(index) } else { None });
    egui::Panel::top("lesson toolbar")
        .show(ui, |ui| (ui.add_space(2.0), toolbar(ui, viewer, number), ui.add_space(1.0)));
    let Some(classroom) = &mut viewer.classroom else { return };
    egui::Panel::right("lesson").exact_size(if classroom.presenting { 470.0 } else { 390.0 }).resizable(false).show(
        ui,
        |ui| {
            egui::ScrollArea::vertical().id_salt(number).auto_shrink(false).show(ui, |ui| classroom.side_panel(ui));
        },
    );
    let whole = ui.available_rect_before_wrap();
    let (picture, foot) = whole.split_top_bottom_at_y(whole.max.y - if classroom.presenting { 84.0 } else { 62.0 });
    ui.painter().rect_filled(whole, 0, theme::palette(ui).view);
    let mut stage = Stage::new(ui, picture, classroom.camera);
    let sentence = classroom.lesson.draw(&mut stage, !classroom.hides_answer);
    classroom.camera = stage.finish(classroom.lesson.camera().pitch == std::f64::consts::FRAC_PI_2);
    let size = egui::TextStyle::Body.resolve(ui.style()).size + 2.0;
    let text = RichText::new(if classroom.hides_answer {
        "What do you think? Press A to show the answer."
    } else {
        &sentence
    })
    .size(size);
    ui.new_child(
        egui::UiBuilder::new()
            .max_rect(foot.shrink2(egui::vec2(16.0, 4.0)))
            .layout(egui::Layout::centered_and_justified(egui::Direction::TopDown)),
    )
    .add(egui::Label::new(text).wrap());
    viewer.view_area = whole * ui.pixels_per_point();
    super::panels::notices::show(ui, viewer);
}
