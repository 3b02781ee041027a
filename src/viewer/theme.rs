//! Every colour, size and font. Signal colours follow Okabe and Ito's palette for colour-blind readers.

use crate::model::Trade;
use crate::narrow_phase::Kind;
use crate::review::Status;
use bevy_egui::egui::{self, Color32, FontFamily};

pub const HARD: Color32 = Color32::from_rgb(232, 98, 44);
pub const CLEARANCE: Color32 = Color32::from_rgb(226, 170, 20);
pub const DUPLICATE: Color32 = Color32::from_rgb(204, 121, 187);
pub const PENDING: Color32 = Color32::from_rgb(150, 140, 190);
pub const GOOD: Color32 = Color32::from_rgb(16, 168, 124);
/// In a lesson, what clashes or is mistaken. It must differ from the orange of side A.
pub const WRONG: Color32 = Color32::from_rgb(232, 72, 104);
/// Lighter, to show on a duct that is green itself.
pub const FREE: Color32 = Color32::from_rgb(140, 226, 190);
pub const SELECTED: Color32 = Color32::from_rgb(58, 146, 236);
/// What a move would take along with it.
pub const FOLLOWER: Color32 = Color32::from_rgb(128, 200, 238);
/// The two members of a pair, wherever they are told apart.
pub const SIDES: [Color32; 2] = [Color32::from_rgb(235, 125, 50), Color32::from_rgb(62, 140, 214)];
/// The other element of the clash in view.
pub const OTHER_SIDE: Color32 = Color32::from_rgb(104, 156, 212);
/// What only stands near.
pub const NEIGHBOUR: Color32 = Color32::from_rgb(128, 134, 144);
/// The outlines of the beams over the services in a plan.
pub const BEAM_IN_PLAN: Color32 = Color32::from_rgb(132, 139, 150);
/// What a fix comes clear of.
pub const OBSTACLE: Color32 = Color32::from_rgb(176, 182, 192);
/// An element whose removal is proposed.
pub const REMOVED: Color32 = DUPLICATE;
pub const ZONE: Color32 = Color32::from_rgb(64, 176, 190);
pub const OPENING: Color32 = Color32::from_rgb(70, 214, 200);
pub const MEASURE: Color32 = Color32::from_rgb(240, 128, 220);
pub const OUTLINE: Color32 = Color32::from_rgb(255, 224, 40);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(226, 84, 84), Color32::from_rgb(84, 184, 104), Color32::from_rgb(84, 140, 246)];

/// For systems and files. None is near the orange of a clash.
pub const SERIES: [Color32; 8] = [
    Color32::from_rgb(96, 176, 232),
    Color32::from_rgb(92, 190, 146),
    Color32::from_rgb(214, 204, 110),
    Color32::from_rgb(196, 140, 214),
    Color32::from_rgb(110, 210, 214),
    Color32::from_rgb(132, 132, 224),
    Color32::from_rgb(160, 196, 96),
    Color32::from_rgb(226, 160, 186),
];

pub const LEFT_PANEL: f32 = 310.0;
pub const RIGHT_PANEL: f32 = 320.0;
/// The edge of a side panel can be taken hold of from this far into the view.
pub const PANEL_GRIP: egui::Vec2 = egui::vec2(5.0, 0.0);
pub const ROW: f32 = 22.0;
/// The length of a move handle on the screen.
pub const HANDLE: f64 = 78.0;

/// The colours that differ between the dark and light themes.
pub struct Palette {
    pub panel: Color32,
    pub view: Color32,
    pub text: Color32,
    pub quiet: Color32,
    /// The text of a disabled control.
    pub faint: Color32,
    pub rule: Color32,
    pub control: Color32,
    pub chosen: Color32,
    pub grid: Color32,
    /// The edges of what is ghosted, and how strongly they show.
    pub ghost: (Color32, f32),
}

const DARK: Palette = Palette {
    panel: Color32::from_rgb(27, 29, 33),
    view: Color32::from_rgb(43, 47, 54),
    text: Color32::from_rgb(226, 229, 234),
    quiet: Color32::from_rgb(152, 159, 170),
    rule: Color32::from_rgb(54, 58, 66),
    control: Color32::from_rgb(46, 50, 57),
    chosen: Color32::from_rgb(36, 80, 134),
    grid: Color32::from_rgb(62, 67, 76),
    faint: Color32::from_rgb(104, 110, 120),
    ghost: (Color32::from_rgb(190, 200, 214), 0.11),
};

const LIGHT: Palette = Palette {
    panel: Color32::from_rgb(243, 244, 246),
    view: Color32::from_rgb(253, 253, 254),
    text: Color32::from_rgb(26, 30, 36),
    quiet: Color32::from_rgb(92, 100, 112),
    rule: Color32::from_rgb(208, 212, 219),
    control: Color32::from_rgb(225, 228, 233),
    chosen: Color32::from_rgb(190, 216, 248),
    grid: Color32::from_rgb(222, 226, 232),
    faint: Color32::from_rgb(160, 166, 176),
    ghost: (Color32::from_rgb(84, 96, 114), 0.4),
};

pub fn palette_of(dark: bool) -> &'static Palette {
    if dark { &DARK } else { &LIGHT }
}

pub fn palette(ui: &egui::Ui) -> &'static Palette {
    palette_of(ui.visuals().dark_mode)
}

/// A signal colour, darkened enough to be read as text on the light theme.
pub fn ink(ui: &egui::Ui, colour: Color32) -> Color32 {
    if ui.visuals().dark_mode {
        colour.lerp_to_gamma(Color32::WHITE, 0.2)
    } else {
        colour.lerp_to_gamma(Color32::BLACK, 0.28)
    }
}

/// A see-through colour. bevy_egui blends in linear light, where egui's own alpha comes out muddy.
pub fn veil(colour: Color32, opacity: f32) -> Color32 {
    let [red, green, blue, alpha] = (egui::Rgba::from(colour) * opacity).to_array();
    let [red, green, blue] = [red, green, blue].map(egui::ecolor::gamma_u8_from_linear_f32);
    Color32::from_rgba_premultiplied(red, green, blue, (alpha * 255.0).round() as u8)
}

/// Each kind has a shape as well as a colour.
pub fn kind(kind: Kind) -> (Color32, &'static str) {
    match kind {
        Kind::Hard => (HARD, "●"),
        Kind::Clearance => (CLEARANCE, "▲"),
        Kind::Duplicate => (DUPLICATE, "■"),
    }
}

pub fn status(ui: &egui::Ui, status: Status) -> Color32 {
    match status {
        Status::New | Status::Active | Status::Missing => palette(ui).quiet,
        Status::Reviewed => ink(ui, FOLLOWER),
        Status::Approved | Status::FixProposed | Status::Resolved => ink(ui, GOOD),
    }
}

/// Quiet tints, so that strong colour is left for what clashes or is selected.
pub fn trade(trade: Trade) -> Color32 {
    let [red, green, blue] = match trade {
        Trade::Ducts => [174, 202, 216],
        Trade::Pipes => [150, 200, 170],
        Trade::Electrical => [216, 206, 144],
        Trade::Structure => [138, 142, 150],
        Trade::Architecture => [208, 196, 182],
        Trade::Other => [188, 172, 206],
    };
    Color32::from_rgb(red, green, blue)
}

pub fn bold() -> FontFamily {
    FontFamily::Name("bold".into())
}
