//! What the viewer remembers between runs.

use super::theme;
use crate::formats::{folders, json, writing};
use crate::model::Nature;
use crate::model::length::Units;
use crate::review::listing::groups::Grouping;
use crate::scene::Stage;
use crate::workspace::user_name;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;

pub fn plugin(app: &mut App) {
    app.init_resource::<Settings>().add_observer(act);
    app.add_systems(Update, save_changes.in_set(Stage::Review));
}

#[derive(Event, Clone, Debug)]
pub enum SettingsAction {
    ToggleDark,
    ToggleFileColours,
    ColourBy(ColourBy),
    ToggleHighlight,
    ToggleStatistics,
    ToggleSectionOnStep,
    Smooth(bool),
    Units(Units),
    Snap(f64),
    /// For the list of this nature.
    Grouping(Option<Nature>, Grouping),
    Author(String),
    Window([u32; 2]),
    Zoom(f32),
    PanelWidths([f32; 2]),
    Left(LeftTab),
    Right(RightTab),
    /// These files were opened or saved together.
    Remember(Vec<PathBuf>),
}

fn act(action: On<SettingsAction>, mut settings: ResMut<Settings>) {
    match action.event().clone() {
        SettingsAction::ToggleDark => settings.dark = !settings.dark,
        SettingsAction::ToggleFileColours => settings.file_colours = !settings.file_colours,
        SettingsAction::ColourBy(subject) => {
            settings.colour_by = subject;
            settings.file_colours = false;
        }
        SettingsAction::ToggleHighlight => settings.highlight = !settings.highlight,
        SettingsAction::ToggleStatistics => settings.statistics = !settings.statistics,
        SettingsAction::ToggleSectionOnStep => settings.section_on_step = !settings.section_on_step,
        SettingsAction::Smooth(is_smooth) => settings.smooth = Some(is_smooth),
        SettingsAction::Units(units) => settings.units = units,
        SettingsAction::Snap(step) => settings.snap = step,
        SettingsAction::Grouping(Some(Nature::Conflict), grouping) => settings.conflict_grouping = grouping,
        SettingsAction::Grouping(_, grouping) => settings.grouping = grouping,
        SettingsAction::Author(name) => settings.author = name,
        SettingsAction::Window(size) => settings.window = size,
        SettingsAction::Zoom(factor) => settings.zoom = factor,
        SettingsAction::PanelWidths(widths) => settings.panel_widths = widths,
        SettingsAction::Left(tab) => settings.left = tab,
        SettingsAction::Right(tab) => settings.right = tab,
        SettingsAction::Remember(paths) => settings.remember(&paths),
    }
}

fn save_changes(settings: Res<Settings>) {
    if settings.is_changed() && !settings.is_added() {
        settings.save();
    }
}

/// A run condition: the left panel shows `tab`.
pub fn shows_left(tab: LeftTab) -> impl Fn(Res<Settings>) -> bool {
    move |settings| settings.left == tab
}

/// A run condition: the right panel shows `tab`.
pub fn shows_right(tab: RightTab) -> impl Fn(Res<Settings>) -> bool {
    move |settings| settings.right == tab
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LeftTab {
    #[default]
    Clashes,
    Agenda,
    Openings,
    Views,
    Trend,
    Model,
    Rules,
    Levels,
    Changes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RightTab {
    /// The aliases are tabs that saved settings can name, and whose contents are now here.
    #[default]
    #[serde(alias = "Fix", alias = "Shadows")]
    Clash,
    Issue,
    #[serde(alias = "Route")]
    Element,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColourBy {
    #[default]
    Trade,
    System,
    File,
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Zero in the settings of a release that had no patterns.
    #[serde(default)]
    pub version: u32,
    pub dark: bool,
    pub units: Units,
    /// Moves are multiples of this; zero for none.
    pub snap: f64,
    pub colour_by: ColourBy,
    /// The models' own colours, whatever `colour_by` says.
    pub file_colours: bool,
    pub highlight: bool,
    /// `None` smooths edges on a graphics card, and not in software.
    pub smooth: Option<bool>,
    pub statistics: bool,
    pub section_on_step: bool,
    /// For the list of conflicts, and for the lists of other clashes.
    pub conflict_grouping: Grouping,
    pub grouping: Grouping,
    pub author: String,
    pub window: [u32; 2],
    pub zoom: f32,
    pub panel_widths: [f32; 2],
    pub left: LeftTab,
    pub right: RightTab,
    /// Each is the files that were opened together.
    pub recent: Vec<Vec<PathBuf>>,
    /// Where these are saved. Tests leave it empty.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            dark: true,
            units: Units::default(),
            snap: 0.005,
            colour_by: ColourBy::default(),
            file_colours: false,
            highlight: true,
            smooth: None,
            statistics: false,
            section_on_step: false,
            conflict_grouping: Grouping::Pattern,
            grouping: Grouping::default(),
            author: user_name(),
            window: [1280, 720],
            zoom: 1.0,
            panel_widths: [theme::LEFT_PANEL, theme::RIGHT_PANEL],
            left: LeftTab::default(),
            right: RightTab::default(),
            recent: Vec::new(),
            path: None,
        }
    }
}

impl Settings {
    /// Settings that are missing or damaged give way to the defaults.
    pub fn load() -> Self {
        let path = folders::settings().join("settings.json");
        let saved: Self =
            std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let window = [saved.window[0].clamp(800, 7680), saved.window[1].clamp(500, 4320)];
        Self {
            path: Some(path),
            window,
            zoom: saved.zoom.clamp(0.5, 3.0),
            snap: saved.snap.clamp(0.0, 1.0),
            ..saved.migrated()
        }
    }

    /// Grouping by issue was the default, and gives way to the present one.
    pub(super) fn migrated(mut self) -> Self {
        if self.version == 0 && self.conflict_grouping == Grouping::Issue {
            self.conflict_grouping = Grouping::Pattern;
        }
        Self { version: VERSION, ..self }
    }

    /// Losing settings is no reason to trouble the user, so a failure is silent.
    fn save(&self) {
        if let Some(path) = &self.path {
            path.parent().map(std::fs::create_dir_all);
            writing::write(path, &json::to_bytes(self, 1)).ok();
        }
    }

    pub fn grouping_for(&self, nature: Option<Nature>) -> Grouping {
        if nature == Some(Nature::Conflict) { self.conflict_grouping } else { self.grouping }
    }

    /// The snap steps to choose from: round numbers in the units that are shown.
    pub fn snap_steps(&self) -> [f64; 7] {
        match self.units {
            Units::FeetAndInches => [0.0, 0.125, 0.25, 0.5, 1.0, 2.0, 6.0].map(|inches| inches * self.units.bare()),
            _ => [0.0, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1],
        }
    }

    pub fn snap_name(&self, step: f64) -> String {
        if step == 0.0 { "No snap".into() } else { format!("Snap {}", self.units.show(step)) }
    }

    fn remember(&mut self, paths: &[PathBuf]) {
        let paths: Vec<PathBuf> = paths
            .iter()
            .filter_map(|path| std::path::absolute(path).ok())
            .filter(|path| path.to_str().is_some())
            .collect();
        self.recent.retain(|known| *known != paths);
        self.recent.insert(0, paths);
        self.recent.truncate(MOST_RECENT);
    }
}
