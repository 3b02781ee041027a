//! A new centreline for a track.

use super::catalogue::Style;
use super::track::{Lane, Leg, Outlet, SAME_LINE, Takeoff, Track};
use crate::geometry::Vec3;
use crate::model::{Part, Profile};
use std::ops::Range;
use std::rc::Rc;

/// A straight length on one lane of a leg.
#[derive(Clone, Debug)]
pub struct Piece {
    pub leg: usize,
    pub lane: Lane,
    pub span: [f64; 2],
    /// Those of the leg's takeoffs that sit on it, and how far they slide along it.
    pub takeoffs: Range<usize>,
    pub slide: f64,
}

#[derive(Clone, Debug)]
pub enum RouteStep {
    /// A junction is kept, and moves rigidly.
    Junction { index: usize, shift: Vec3 },
    /// Two in a row are in line, and become one straight.
    Piece(Piece),
    /// New fittings, and the straights between them. They take the place of whatever the route passes over.
    Link { parts: Vec<Part>, style: Option<Style> },
}

/// It begins and ends with a junction.
#[derive(Clone, Debug)]
pub struct Route {
    pub track: Rc<Track>,
    pub steps: Vec<RouteStep>,
}

impl RouteStep {
    pub fn piece(&self) -> Option<&Piece> {
        if let Self::Piece(piece) = self { Some(piece) } else { None }
    }
}

impl Piece {
    /// How far one of its takeoffs moves. On another section it stays on its face.
    pub fn shift_of(&self, leg: &Leg, takeoff: &Takeoff) -> Vec3 {
        let shift = self.lane.shift + leg.axis() * self.slide;
        let Some(profile) = self.lane.profile else { return shift };
        let (side, outward) = takeoff.face_on(leg);
        shift + outward * (profile.size() - leg.start.profile.size())[side] / 2.0
    }
}

impl Takeoff {
    /// Which of the leg's two sizes it stands out from, and in which direction.
    pub fn face_on(&self, leg: &Leg) -> (usize, Vec3) {
        let from_axis = leg.across(self.body.center - leg.start.center);
        let shares = [0, 1].map(|side| from_axis.dot(leg.sides()[side]) / leg.start.profile.size()[side]);
        let side = usize::from(shares[1].abs() > shares[0].abs());
        (side, leg.sides()[side] * shares[side].signum())
    }
}

impl Route {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.steps.iter().filter_map(RouteStep::piece)
    }

    /// Those of its offsets.
    pub fn styles(&self) -> impl Iterator<Item = Style> + '_ {
        self.steps.iter().filter_map(|step| if let RouteStep::Link { style, .. } = step { *style } else { None })
    }

    /// Each with its shift, which is zero for most.
    pub fn outlets(&self) -> Vec<(Outlet, Vec3)> {
        let mut outlets = Vec::new();
        for step in &self.steps {
            match step {
                RouteStep::Junction { index, shift } => {
                    outlets.extend(self.track.junctions[*index].outlets.iter().map(|&outlet| (outlet, *shift)));
                }
                RouteStep::Piece(piece) => {
                    let leg = &self.track.legs[piece.leg];
                    let takeoffs = &leg.takeoffs[piece.takeoffs.clone()];
                    outlets.extend(takeoffs.iter().map(|takeoff| (takeoff.outlet, piece.shift_of(leg, takeoff))));
                }
                RouteStep::Link { .. } => {}
            }
        }
        outlets
    }

    /// The furthest that it takes a leg to the side, or else a junction.
    pub fn furthest_shift(&self) -> Vec3 {
        let longest = |a: Vec3, b: Vec3| if b.length() > a.length() + SAME_LINE { b } else { a };
        let mut of_legs = Vec3::ZERO;
        let mut of_junctions = Vec3::ZERO;
        for step in &self.steps {
            match step {
                RouteStep::Piece(piece) => of_legs = longest(of_legs, piece.lane.shift),
                RouteStep::Junction { shift, .. } => of_junctions = longest(of_junctions, *shift),
                RouteStep::Link { .. } => {}
            }
        }
        if of_legs.length() < SAME_LINE { of_junctions } else { of_legs }
    }

    /// The section that it gives some leg in place of its own.
    pub fn new_section(&self) -> Option<Profile> {
        self.pieces().find_map(|piece| piece.lane.profile)
    }

    /// Whether an offset leaves the run with fittings of one style, and comes back with another.
    pub fn has_unmatched_offset(&self) -> bool {
        let mut open: Option<Style> = None;
        for step in &self.steps {
            match step {
                RouteStep::Piece(piece) if piece.lane.is_present() => open = None,
                RouteStep::Link { style: Some(style), .. } if open.is_some_and(|first| first != *style) => return true,
                RouteStep::Link { style: Some(style), .. } => open = Some(*style),
                _ => {}
            }
        }
        false
    }
}
