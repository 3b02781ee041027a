//! The frame of a sheet, with its legend and its title block.

use super::lettering::{shortened, width};
use super::paper::{Drawing, Ink, Label};
use crate::geometry::Vec2;
use crate::model::length::Units;
use crate::review::instructions::Handover;
use crate::review::listing::issue_fields::today;

pub const A3: Vec2 = Vec2::new(1190.55, 841.89);
/// From the edge of the paper to the frame, and from the frame to what is in it.
const EDGE: f64 = 20.0;
const INSET: f64 = 10.0;
/// Where what is in the frame starts.
pub const CORNER: Vec2 = Vec2::splat(EDGE + INSET);
const BLOCK_HEIGHT: f64 = 34.0;
const LEGEND_HEIGHT: f64 = 16.0;
const SMALL_TYPE: f64 = 6.5;
const TYPE: f64 = 10.0;
const SWATCH: Vec2 = Vec2::new(16.0, 6.0);

pub const LEGEND: [(Ink, &str); 9] = [
    (Ink::After, "As proposed"),
    (Ink::Before, "As it is now"),
    (Ink::Obstacle, "In the way"),
    (Ink::Overhead, "Structure overhead"),
    (Ink::Duct, "Ducts"),
    (Ink::Pipe, "Pipes"),
    (Ink::Electrical, "Electrical"),
    (Ink::Neighbour, "Fabric"),
    (Ink::Cloud, "Fix, with its number"),
];

/// The size of what a sheet can hold.
pub fn room_on(paper: Vec2) -> Vec2 {
    paper - 2.0 * CORNER - Vec2::Y * (BLOCK_HEIGHT + LEGEND_HEIGHT)
}

pub struct TitleBlock<'a> {
    pub handover: &'a Handover,
    pub title: &'a str,
    pub scale: &'a str,
    /// This sheet's number, and how many there are.
    pub number: usize,
    pub count: usize,
}

impl TitleBlock<'_> {
    pub fn draw(&self, page: &mut Drawing) {
        let files = Vec::from_iter(self.handover.layout.building.files.iter().map(|file| file.name()));
        let paper =
            Vec::from_iter(page.size.to_array().map(|points| format!("{:.0}", points * 25.4 / 72.0))).join(" × ");
        // Each has its share of the width.
        let fields = [
            ("Project", self.handover.name.clone(), 0.19),
            ("Sheet", self.title.into(), 0.24),
            ("Models", files.join(", "), 0.20),
            ("Status", "Proposal, for an engineer to check".into(), 0.155),
            (&format!("Scale on {paper} mm"), self.scale.into(), 0.085),
            ("Date", today().to_string(), 0.065),
            ("Number", format!("{} of {}", self.number, self.count), 0.065),
        ];
        let far = page.size - EDGE;
        let mut corner = Vec2::new(EDGE, far.y - BLOCK_HEIGHT);
        page.rectangle(Ink::Text, Vec2::splat(EDGE), far);
        self.legend(page, corner + Vec2::new(INSET, -LEGEND_HEIGHT / 2.0));
        for (name, value, share) in fields {
            let room = share * (far.x - EDGE);
            page.rectangle(Ink::Text, corner, corner + Vec2::new(room, BLOCK_HEIGHT));
            page.labels.push(Label::new(corner + Vec2::new(5.0, 9.0), name, SMALL_TYPE).in_ink(Ink::Dimension));
            page.labels.push(
                Label::new(corner + Vec2::new(5.0, 23.0), shortened(&value, TYPE, true, room - 8.0), TYPE).bold(),
            );
            corner.x += room;
        }
    }

    fn legend(&self, page: &mut Drawing, mut at: Vec2) {
        for (ink, name) in LEGEND {
            page.rectangle(ink, at - Vec2::Y * SWATCH.y / 2.0, at + SWATCH.with_y(SWATCH.y / 2.0));
            at.x += SWATCH.x + 4.0;
            page.labels.push(Label::new(at, name, SMALL_TYPE));
            at.x += width(name, SMALL_TYPE, false) + INSET;
        }
        let unit = if self.handover.units == Units::Millimetres { " Figures are millimetres." } else { "" };
        let note = format!(
            "u/s is the underside, without insulation. ↑ rises, ↓ drops, and an arrow on a run points downhill.{unit}"
        );
        page.labels.push(Label::new(at + Vec2::X * INSET, note, SMALL_TYPE));
    }
}
