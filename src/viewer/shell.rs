//! The whole viewer, and one frame of it.

use super::autosave::{self, Autosave};
use super::classroom::Classroom;
use super::dialogs::{self, Dialog};
use super::documents::{Next, Task};
use super::fonts::Fonts;
use super::render::Renderer;
use super::session::Session;
use super::settings::Settings;
use super::watcher::Watcher;
use super::{commands, panels, theme, viewport};
use crate::cli::Launch;
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::lessons::LESSONS;
use bevy_egui::egui;
use std::path::PathBuf;
use std::time::Duration;

/// A line above the view.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct Viewer {
    pub settings: Settings,
    pub loader: Loader,
    pub session: Session,
    pub classroom: Option<Classroom>,
    pub task: Option<Task>,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub welcome: bool,
    pub autosave: Autosave,
    pub watcher: Watcher,
    pub is_closing: bool,
    /// Where to save a picture of the view, and how many frames to wait for menus to close first.
    pub screenshot: Option<(PathBuf, u32)>,
    /// The view, in pixels.
    pub view_area: egui::Rect,
    fonts: Fonts,
    /// The theme and type size in force; `None` before the first frame.
    look: Option<(bool, bool)>,
    saved_settings: Settings,
    /// Frames still to draw. A glyph or a layout can be a frame late.
    frames_owed: u32,
    is_drawing: bool,
}

impl Viewer {
    pub fn new(settings: Settings, loader: Loader) -> Self {
        Self {
            saved_settings: settings.clone(),
            settings,
            loader,
            session: Session::empty(),
            classroom: None,
            task: None,
            dialog: None,
            notice: None,
            welcome: false,
            autosave: Autosave::default(),
            watcher: Watcher::default(),
            is_closing: false,
            screenshot: None,
            view_area: egui::Rect::ZERO,
            fonts: Fonts::default(),
            look: None,
            frames_owed: 8,
            is_drawing: false,
        }
    }

    pub fn launched(mut self, launch: Launch) -> Self {
        match launch {
            Launch::Lesson(name) => {
                self.classroom = LESSONS.iter().position(|lesson| lesson.name == name).map(Classroom::new)
            }
            Launch::Files(args) => {
                self.welcome = args.files.is_empty();
                self.go(if args.files.is_empty() { Next::Demo } else { Next::Open(args.files) });
                self.dialog = autosave::abandoned().map(Dialog::Recover);
            }
        }
        self
    }

    pub fn title(&self) -> String {
        let workspace = &self.session.workspace;
        let path = workspace.path.as_ref().or(workspace.scene.building().files.first().map(|file| &file.path));
        let name = path
            .and_then(|path| path.file_name())
            .map_or(String::new(), |name| format!("{} – ", name.to_string_lossy()));
        format!("{}{name}Plenum", if self.session.is_dirty { "* " } else { "" })
    }

    /// Shows how something ended. A cancelled action needs no message.
    pub fn report(&mut self, outcome: Result<String>) {
        self.notice = match outcome {
            Ok(text) => (!text.is_empty()).then_some(Notice { text, is_error: false }),
            Err(Error::Cancelled) => None,
            Err(error) => Some(Notice { text: error.to_string(), is_error: true }),
        };
        self.frames_owed = 2;
    }

    fn has_jobs(&self) -> bool {
        self.task.is_some()
            || self.fonts.is_searching()
            || self.session.advisor.is_working()
            || matches!(self.dialog, Some(Dialog::System(..)))
    }

    pub fn is_busy(&self) -> bool {
        self.has_jobs() || self.is_drawing || self.session.is_busy() || self.screenshot.is_some()
    }

    /// How long the window may sleep if there is no input.
    pub fn patience(&self) -> Duration {
        let waits = self.autosave.is_waiting() || self.settings != self.saved_settings;
        Duration::from_millis(if self.has_jobs() {
            100
        } else if waits {
            1000
        } else {
            3_600_000
        })
    }

    pub fn take_screenshot_request(&mut self) -> Option<(PathBuf, egui::Rect)> {
        let (path, _) = self.screenshot.take_if(|(_, wait)| std::mem::replace(wait, wait.saturating_sub(1)) == 0)?;
        self.frames_owed = 6;
        Some((path, self.view_area))
    }

    pub fn close(&mut self) {
        self.autosave.clear();
        self.settings.save();
    }

    /// One frame. Without a renderer, as in tests, the view has overlays but no building.
    pub fn show(&mut self, ui: &mut egui::Ui, canvas: Option<(&mut Renderer, egui::TextureId)>) {
        let (context, was_busy) = (ui.ctx().clone(), self.is_busy());
        if !self.dress(&context) {
            return context.request_repaint();
        }
        self.poll_task();
        self.take_input(&context);
        self.session.update(&self.settings, self.classroom.is_none());

        panels::menu::bar(ui, self);
        self.is_drawing = false;
        if self.classroom.is_some() {
            super::classroom::show(ui, self);
        } else {
            panels::show(ui, self);
            let rect = ui.available_rect_before_wrap();
            self.view_area = rect * context.pixels_per_point();
            self.is_drawing = viewport::show(ui, rect, &mut self.session, &self.settings, canvas);
            panels::welcome::show(ui, rect, self);
        }
        dialogs::show(&context, self);
        self.keep_safe(&context);
        if let (Some(letter), None) = (self.fonts.update(&context), &self.notice) {
            let code = u32::from(letter);
            self.report(Ok(format!("Some text shows as boxes, since no installed font has U+{code:04X}. Install one, such as Noto Sans for that script.")));
        }

        if was_busy != self.is_busy() || context.input(|input| !input.events.is_empty()) {
            self.frames_owed = self.frames_owed.max(2);
        }
        if self.frames_owed > 0 || self.is_drawing || self.session.is_busy() || self.screenshot.is_some() {
            self.frames_owed = self.frames_owed.saturating_sub(1);
            context.request_repaint();
        }
    }

    /// Keeps fonts and theme up to date. Returns false on the first frame, before the fonts are in.
    fn dress(&mut self, context: &egui::Context) -> bool {
        let presenting = self.classroom.as_ref().is_some_and(|classroom| classroom.presenting);
        let look = (self.settings.dark && !presenting, presenting);
        let before = self.look.replace(look);
        if before != Some(look) {
            theme::apply(context, look.0, look.1);
        }
        if before.is_none() {
            theme::set_fonts(context, &[]);
            context.set_zoom_factor(self.settings.zoom);
            return false;
        }
        self.settings.zoom = context.zoom_factor();
        true
    }

    fn take_input(&mut self, context: &egui::Context) {
        // News gives way to whatever the user does next. An error stays until it is dismissed.
        let is_action = |event: &egui::Event| match event {
            egui::Event::Key { pressed, .. } => *pressed,
            egui::Event::PointerButton { pressed, button, .. } => *pressed && *button == egui::PointerButton::Primary,
            _ => false,
        };
        if context.input(|input| input.events.iter().any(is_action)) {
            self.notice.take_if(|notice| !notice.is_error);
        }
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            self.receive(dropped);
        }
        if self.dialog.is_none() && self.task.is_none() {
            commands::run_shortcuts(context, self);
        }
    }

    fn keep_safe(&mut self, context: &egui::Context) {
        if let Some(text) = self.session.message.take() {
            self.report(Ok(text));
        }
        if std::mem::take(&mut self.session.has_news) && self.settings.path.is_some() {
            self.autosave.note_change();
        }
        if self.autosave.is_due() && self.session.drag.is_none() && !self.session.workspace.scene.is_pending() {
            let workspace = &self.session.workspace;
            if let Err(error) = self.autosave.write(workspace.project(), workspace.path.as_deref()) {
                self.report(Err(Error::Request(format!("Autosave failed: {error}"))));
            }
        }
        if self.settings != self.saved_settings && !context.input(|input| input.pointer.any_down()) {
            self.settings.save();
            self.saved_settings = self.settings.clone();
        }
    }
}
