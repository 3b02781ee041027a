//! The picture of a view that someone has set up, with its marks and measurements.

use super::canvas::{Canvas, Finish};
use super::clash::{CONTEXT, PAIR_COLOURS, draw_pair, mark, meeting_place, pair_of};
use super::ink::Ink;
use super::lens::Lens;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::{ElementId, Trade};
use crate::review::Record;
use crate::review::framing::Framing;
use crate::review::meeting::{Mark, SavedView, Shape};
use crate::scene::Layout;

pub const MARK_COLOUR: [u8; 3] = [214, 24, 110];
const SIZE: [usize; 2] = [900, 600];
const MEASURE_COLOUR: [u8; 3] = [10, 110, 100];
/// The widths of lines in pixels, and of the dot at each end of a measurement.
const MARK_WIDTH: f32 = 3.5;
const MEASURE_WIDTH: f32 = 2.0;
const DOT: f32 = 7.0;
/// What is faint is left out up to this share of the way to what the camera looks at, or it would be all there is.
const CLEARED: f64 = 0.85;
const CONTRAST: f64 = 0.45;

pub struct Shot<'a> {
    pub view: &'a SavedView,
    pub marks: Vec<&'a Mark>,
    /// The clash that it is a view of.
    pub clash: Option<(&'a Record, Framing)>,
    pub units: Units,
}

fn tint(trade: Trade) -> [u8; 3] {
    match trade {
        Trade::Ducts => [170, 196, 218],
        Trade::Pipes => [150, 200, 176],
        Trade::Electrical => [218, 206, 150],
        Trade::Structure => [186, 189, 196],
        Trade::Architecture | Trade::Other => [226, 224, 220],
    }
}

impl Shot<'_> {
    /// The ends of the measurements that still hold.
    fn spans(&self, layout: &Layout) -> Vec<[Vec3; 2]> {
        let holding = self.view.measurements.iter().filter(|measured| measured.elements_in(layout).is_some());
        holding.map(|measured| measured.ends.map(Vec3::from_array)).collect()
    }

    fn drawn_lines(&self) -> Vec<[Vec3; 2]> {
        let given = self.view.viewpoint.lines.iter().map(|ends| ends.map(Vec3::from_array));
        given.chain(self.marks.iter().flat_map(|mark| mark.lines())).collect()
    }

    /// Its marks and measurements, as far as they are lines.
    pub fn lines(&self, layout: &Layout) -> Vec<[Vec3; 2]> {
        [self.drawn_lines(), self.spans(layout)].concat()
    }

    pub fn png(&self, layout: &Layout) -> Vec<u8> {
        let lens = Lens::new(&self.view.viewpoint, SIZE);
        let mut canvas = Canvas::new(&lens, SIZE);
        self.draw_solids(&mut canvas, &lens, layout);
        canvas.ink_edges();
        let mut ink = Ink::over(&lens, SIZE, canvas.colours());
        if let Some((_, framing)) = &self.clash {
            mark(&mut ink, &meeting_place(framing));
        }
        for [from, to] in self.spans(layout) {
            ink.rimmed_lines(&[[from, to]], MEASURE_COLOUR, MEASURE_WIDTH);
            ink.lines(&[[from; 2], [to; 2]], MEASURE_COLOUR, DOT);
            // A little to the right, so that a short one is not covered by its own figure.
            ink.words(from.midpoint(to), -0.12, &self.units.show(from.distance(to)), MEASURE_COLOUR);
        }
        ink.rimmed_lines(&self.drawn_lines(), MARK_COLOUR, MARK_WIDTH);
        for mark in &self.marks {
            if let Shape::Text(words) = &mark.shape {
                ink.words(mark.from.into(), 0.0, words, MARK_COLOUR);
            }
        }
        ink.into_png()
    }

    fn draw_solids(&self, canvas: &mut Canvas, lens: &Lens, layout: &Layout) {
        let SavedView { viewpoint, ghosts, see_through, distance, .. } = self.view;
        let hidden = viewpoint.hidden(layout);
        canvas.planes = viewpoint.planes.iter().map(|plane| plane.map(Vec3::from_array)).collect();
        let planes = canvas.planes.clone();
        let is_seen = |id: &ElementId| {
            let solid = layout.solid(*id);
            let radius = solid.obb.half.length();
            let is_cut_away =
                |[point, away]: &[Vec3; 2]| (solid.obb.center - point).dot(*away) > radius * away.length();
            lens.sees(solid.obb.center, radius)
                && !planes.iter().any(is_cut_away)
                && !hidden.contains(id)
                && !solid.is_zone()
        };
        let mut coloured = match &self.clash {
            Some((record, _)) => pair_of(layout, record),
            None => layout.building.named(&viewpoint.selected).into_iter().map(|id| (id, PAIR_COLOURS[0])).collect(),
        };
        coloured.retain(|(id, _)| layout.is_present(*id) && !hidden.contains(id));
        let rest = layout.present().filter(is_seen).filter(|id| coloured.iter().all(|(own, _)| own != id));
        let trade = |id: ElementId| layout.building.element(id).trade;
        let (faint, plain): (Vec<ElementId>, Vec<ElementId>) =
            rest.partition(|&id| *ghosts || (*see_through && trade(id).is_fabric()));

        let is_inside = !planes.is_empty() || *ghosts || !coloured.is_empty();
        canvas.near = match distance {
            Some(distance) if is_inside => distance * CLEARED,
            _ => lens.near(),
        };
        for id in faint {
            canvas.solid(layout.solid(id), id.0, CONTEXT);
        }
        canvas.push_back();
        canvas.near = lens.near();
        for id in plain {
            canvas.solid(layout.solid(id), id.0, Finish { colour: tint(trade(id)), contrast: CONTRAST });
        }
        if *ghosts {
            return draw_pair(canvas, layout, coloured, &[]);
        }
        for (id, colour) in coloured {
            canvas.solid(layout.solid(id), id.0, Finish { colour, contrast: CONTRAST });
        }
    }
}
