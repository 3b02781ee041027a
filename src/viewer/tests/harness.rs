use crate::model::ElementId;
use crate::model::Nature;
use crate::review::Ledger;
use crate::review::listing::groups::Grouping;
use crate::scene::{Clashes, Layout};
use crate::testing::id_in;
use crate::viewer::action::Action;
use crate::viewer::activity::Activity;
use crate::viewer::dialog::Next;
use crate::viewer::document::{DocumentAction, Patience};
use crate::viewer::selection::SelectionAction;
use crate::viewer::settings::SettingsAction;
use crate::viewer::{plugins, window};
use bevy::app::App;
use bevy::ecs::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_egui::egui::epaint::ClippedShape;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect};
use bevy_egui::{EguiContext, EguiFullOutput, EguiInput};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub struct Viewer {
    pub app: App,
    pub folder: tempfile::TempDir,
    pub context: egui::Context,
    /// Seconds that the next frame is after the last.
    pub frame_time: f64,
    egui: Entity,
    time: f64,
    widgets: Vec<(String, Rect)>,
    /// The texts of the last frame that end in an ellipsis, or run out of the side of their panel.
    cut_short: Vec<String>,
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

pub fn key_events(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

fn text_cut_short(ClippedShape { clip_rect, shape }: &ClippedShape) -> Option<String> {
    let egui::Shape::Text(text) = shape else { return None };
    let place = text.visual_bounding_rect();
    let is_in_text_field = clip_rect.height() < 2.0 * place.height();
    let runs_out = clip_rect.intersects(place) && !clip_rect.expand(1.0).x_range().contains(place.max.x);
    (text.galley.elided || (runs_out && !is_in_text_field)).then(|| text.galley.text().into())
}

impl Viewer {
    pub fn empty() -> Self {
        let mut app = App::new();
        app.add_plugins((StatesPlugin, plugins::plugin));
        app.insert_resource(Patience(Duration::from_secs(3600)));
        let mut context = EguiContext::default();
        context.get_mut().enable_accesskit();
        let mut viewer = Self {
            folder: tempfile::tempdir().unwrap(),
            context: context.get_mut().clone(),
            frame_time: 0.02,
            egui: app.world_mut().spawn(context).id(),
            app,
            time: 0.0,
            widgets: Vec::new(),
            cut_short: Vec::new(),
        };
        viewer.settle();
        // Most tests are about one issue, so each has a row.
        viewer.act(SettingsAction::Grouping(Some(Nature::Conflict), Grouping::Issue));
        viewer
    }

    pub fn on(files: impl FnOnce(&std::path::Path) -> Vec<PathBuf>) -> Self {
        let mut viewer = Self::empty();
        viewer.act(DocumentAction::GoTo(Next::Open(files(viewer.folder.path()))));
        viewer
    }

    pub fn typed(json: &str) -> Self {
        Self::on(|folder| vec![crate::testing::write(folder, "scene.plenum", json)])
    }

    pub fn demo() -> Self {
        Self::on(|folder| crate::formats::generate::Hospital::wards().write(folder).unwrap())
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.time += self.frame_time;
        let mut input = self.app.world_mut().get_mut::<EguiInput>(self.egui).unwrap();
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        input.time = Some(self.time);
        input.events.extend(events);
        self.app.update();
        let mut output = self.app.world_mut().get_mut::<EguiFullOutput>(self.egui).unwrap().0.take().unwrap();
        output.textures_delta.clear();
        self.widgets = window::labelled_widgets(&output.platform_output);
        self.cut_short = output.shapes.iter().filter_map(text_cut_short).collect();
    }

    pub fn is_busy(&mut self) -> bool {
        self.app.world_mut().run_system_cached(|activity: Activity| activity.is_busy()).unwrap()
    }

    /// Runs frames until two in a row have left nothing to do.
    pub fn settle(&mut self) {
        let started = Instant::now();
        let mut idle_frames = 0;
        while idle_frames < 2 {
            self.frame([]);
            if self.is_busy() {
                idle_frames = 0;
                std::thread::sleep(Duration::from_millis(2));
            } else {
                idle_frames += 1;
            }
            assert!(started.elapsed() < Duration::from_secs(120), "the app never came to rest");
        }
        assert_eq!(self.cut_short, [""; 0], "no text may be cut short");
    }

    /// All of the events arrive in one frame.
    pub fn input(&mut self, events: impl IntoIterator<Item = Event>) {
        self.frame(events);
        self.settle();
    }

    pub fn send(&mut self, action: impl Into<Action>) {
        self.app.world_mut().write_message(action.into());
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.send(action);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.input(key_events(Modifiers::NONE, key));
    }

    pub fn ctrl(&mut self, key: Key) {
        self.input(key_events(Modifiers::COMMAND, key));
    }

    pub fn text(&mut self, text: &str) {
        self.input(text.chars().map(|letter| Event::Text(letter.into())));
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.widgets.iter().map(|(label, _)| label.as_str())
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.widgets.iter().any(|(own, _)| own == label)
    }

    /// The label of the row that begins so. The same words may head another panel.
    pub fn row(&self, start: &str) -> String {
        let rows = self.widgets.iter().filter(|(label, _)| label.starts_with(start));
        rows.min_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x)).expect(start).0.clone()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.widgets.iter().any(|(label, _)| label.contains(text))
    }

    /// The middle of the widget with this label, or else of one that contains it.
    pub fn find(&self, text: &str) -> Pos2 {
        let exact = self.widgets.iter().find(|(label, _)| label == text);
        let found = exact.or_else(|| self.widgets.iter().find(|(label, _)| label.contains(text)));
        found.unwrap_or_else(|| panic!("no {text} among {:?}", Vec::from_iter(self.labels()))).1.center()
    }

    pub fn click(&mut self, text: &str) {
        let at = self.find(text);
        self.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
    }

    /// A menu can have the same name, and stands higher.
    pub fn open_tab(&mut self, name: &str) {
        let places = self.widgets.iter().filter(|(label, _)| label == name).map(|(_, rect)| rect.center());
        let at = places.max_by(|a, b| a.y.total_cmp(&b.y)).expect(name);
        self.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
    }

    pub fn shift(&mut self, key: Key) {
        self.input(key_events(Modifiers::SHIFT, key));
    }

    /// Types into the field that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.text(text);
        self.key(Key::Enter);
    }

    pub fn click_with(&mut self, modifiers: Modifiers, text: &str) {
        let pos = self.find(text);
        let button = |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        self.input([Event::ModifiersChanged(modifiers), Event::PointerMoved(pos), button(true), button(false)]);
        self.input([Event::ModifiersChanged(Modifiers::NONE)]);
    }

    /// Turns the wheel over a widget.
    pub fn scroll_down(&mut self, text: &str) {
        let delta = egui::vec2(0.0, -400.0);
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        self.input([Event::PointerMoved(self.find(text))]);
        self.input([Event::MouseWheel { unit, delta, phase, modifiers: Modifiers::NONE }]);
        self.settle();
    }

    /// Drags with the first button.
    pub fn pull(&mut self, from: Pos2, [right, down]: [f32; 2]) {
        self.input([Event::PointerMoved(from), button(from, true)]);
        for share in [0.5, 1.0] {
            self.input([Event::PointerMoved(from + egui::vec2(right, down) * share)]);
        }
        self.input([button(from + egui::vec2(right, down), false)]);
    }

    /// Clicks in the row of one text and the column of another.
    pub fn click_beside(&mut self, row: &str, column: &str) {
        let at = Pos2::new(self.find(column).x, self.find(row).y);
        self.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn layout(&self) -> &Layout {
        self.get()
    }

    pub fn ledger(&self) -> &Ledger {
        self.get()
    }

    pub fn clash_count(&self) -> usize {
        self.get::<Clashes>().len()
    }

    pub fn id(&self, name: &str) -> ElementId {
        id_in(&self.layout().building, name)
    }

    pub fn select(&mut self, name: &str) -> ElementId {
        let id = self.id(name);
        self.act(SelectionAction::Select(vec![id]));
        id
    }

    /// How far an element has moved, to the millimetre.
    pub fn offset(&self, id: ElementId) -> [f64; 3] {
        (self.layout().edit(id).offset * 1000.0).round().to_array()
    }
}
