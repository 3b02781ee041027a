//! A box that moves in a straight line toward another, in the steps of the two swept methods.

use super::line::{Line, Tone, point};
use super::term::{Term, figure, number};
use crate::geometry::convex::{Convex, Face};
use crate::geometry::sweep::volume::SweptVolume;
use crate::geometry::sweep::{self, Impact, edges};
use crate::geometry::{SKIN, Solid, Vec3};
use crate::words::counted;

/// Where the surface that an edge sweeps meets a face of the other solid.
pub struct Meeting {
    /// Each end, as the distance swept and the point of the edge that gets there.
    pub ends: [(f64, Vec3); 2],
    face: Face,
}

/// The edges of one solid, swept toward the other.
pub struct SweptEdges {
    pub direction: Vec3,
    /// The faces that look that way. The others are culled.
    pub faces: Vec<Face>,
    /// Those within the length of the move.
    pub meetings: Vec<Meeting>,
}

impl SweptEdges {
    fn new(solid: &Convex, by: Vec3, other: &Convex) -> Self {
        let direction = by.normalize_or_zero();
        let faces: Vec<Face> = solid.faces.iter().filter(|face| face.faces(direction)).cloned().collect();
        let mut meetings = Vec::new();
        for face in other.faces.iter().filter(|face| face.faces(-direction)) {
            let mut ends = Vec::new();
            for own in &faces {
                let report = |distance: f64, on_edge: Vec3| ends.push((distance, on_edge));
                edges::extrude(&own.corners, direction, (&face.corners, face.normal), report);
            }
            meetings.extend(ends.as_chunks().0.iter().map(|&ends| Meeting { ends, face: face.clone() }));
        }
        meetings.retain(|meeting| (-SKIN..=by.length()).contains(&meeting.nearer_end().0));
        Self { direction, faces, meetings }
    }

    /// Of those that tie, it is the one whose face is met most squarely, since that sum is the easiest to check.
    pub fn earliest(&self) -> Option<&Meeting> {
        let least = self.meetings.iter().map(|meeting| meeting.nearer_end().0).reduce(f64::min)?;
        let squareness = |meeting: &Meeting| -meeting.face.normal.dot(self.direction);
        let tied = self.meetings.iter().filter(|meeting| meeting.nearer_end().0 <= least + 1e-7);
        tied.max_by(|a, b| squareness(a).total_cmp(&squareness(b)))
    }

    /// The working of the earliest meeting. `swept` names the direction.
    pub fn lines(&self, whose: &str, swept: &str) -> Vec<Line> {
        let question = format!("Which point e of {whose} edges meets a face soonest?");
        let lead = format!("Distance = n · (f − e) / (n · {swept})");
        let Some(meeting) = self.earliest() else {
            return vec![Line::asking(&question, "None meets one within the move."), Line::equals(&lead, "none")];
        };
        let (distance, on_edge) = meeting.nearer_end();
        let Face { normal, corners } = &meeting.face;
        let [e, n, f] = [on_edge, *normal, corners[0]].map(|vector| point(vector, 3));
        let term = Term::dot(*normal, corners[0] - on_edge, 3) / number(normal.dot(self.direction));
        vec![
            Line::asking(&question, format!("e = {e}")),
            Line::given(format!("That face has the normal n = {n} and a corner f = {f}.")).only_with_answer(),
            Line::sum(&lead, &term, distance).then(" m"),
        ]
    }
}

impl Meeting {
    pub fn nearer_end(&self) -> (f64, Vec3) {
        if self.ends[1].0 < self.ends[0].0 { self.ends[1] } else { self.ends[0] }
    }
}

pub struct Move {
    pub by: Vec3,
    /// The mover where it starts, and the obstacle.
    pub solids: [Convex; 2],
    pub volume: SweptVolume,
    pub forward: SweptEdges,
    pub backward: SweptEdges,
    pub impact: Option<Impact>,
}

impl Move {
    /// `None` unless both are convex.
    pub fn new(mover: &Solid, by: Vec3, obstacle: &Solid) -> Option<Self> {
        let solids = [mover.convex()?, obstacle.convex()?];
        Some(Self {
            by,
            volume: SweptVolume::new(&solids[0], by),
            forward: SweptEdges::new(&solids[0], by, &solids[1]),
            backward: SweptEdges::new(&solids[1], -by, &solids[0]),
            impact: sweep::first_impact(mover, by, obstacle, 0.0),
            solids,
        })
    }

    pub fn direction(&self) -> Line {
        let [by, direction] = [self.by, self.forward.direction].map(|vector| point(vector, 3));
        Line::given(format!("The move is {by}, which is {} m along m = {direction}.", figure(self.by.length())))
    }

    /// For each solid, the sum for one of each two opposite faces.
    pub fn culling(&self, names: [&str; 2]) -> Vec<Line> {
        let direction = self.forward.direction;
        let mut lines = Vec::new();
        for (side, toward) in [direction, -direction].into_iter().enumerate() {
            let mut seen: Vec<Vec3> = Vec::new();
            for face in &self.solids[side].faces {
                let is_positive = face.normal[face.normal.abs().max_position()] > 0.0;
                let face = if is_positive { face.clone() } else { Face { normal: -face.normal, corners: Vec::new() } };
                if seen.iter().any(|other| other.dot(face.normal).abs() > 0.5) {
                    continue;
                }
                seen.push(face.normal);
                let outcome = match (face.faces(toward), face.faces(-toward)) {
                    (true, _) => ": keep it",
                    (_, true) => ": keep its opposite",
                    _ => ": cull both",
                };
                let lead = format!("{}, n = {}: n · m", names[side], point(face.normal, 3));
                let line = Line::sum(&lead, &Term::dot(face.normal, direction, 3), face.normal.dot(direction));
                lines.push(line.then(outcome).toned(Tone::Side(side)));
            }
        }
        lines
    }

    pub fn volume_faces(&self) -> Line {
        let own = &self.solids[0].faces;
        let shifted = own.iter().filter(|face| face.normal.dot(self.by) > 0.0).count();
        let counts = [own.len() - shifted, shifted, self.volume.faces.len() - own.len()];
        let term = Term::sum(counts.map(|count| number(count as f64)));
        Line::sum("Faces = left in place + shifted + along the rim", &term, self.volume.faces.len() as f64)
    }

    pub fn cuts(&self, obstacle: &Convex, name: &str) -> Line {
        let count = self.volume.cuts(obstacle).count();
        let answer = if count > 0 { format!("Yes, in {}.", counted(count, "segment")) } else { "No.".into() };
        let line = Line::asking(&format!("Do its faces cut those of {name}?"), answer);
        if count > 0 { line.toned(Tone::Clash) } else { line }
    }

    /// The test of one corner, which settles it when no faces meet.
    pub fn swallowing(&self, obstacle: &Convex, name: &str) -> Vec<Line> {
        let corner = obstacle.vertices[0];
        let heights = Vec::from_iter(self.volume.faces.iter().map(|face| face.height(corner)));
        let greatest = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let is_inside = self.volume.contains(corner);
        let height = Line::sum("Its greatest height above the volume's faces", &Term::greatest(heights), greatest);
        vec![
            Line::given(format!("One corner of {name} is {}.", point(corner, 3))),
            height.then(if is_inside { " m: it is inside" } else { " m: it is outside" }).finding(!is_inside),
        ]
    }

    pub fn first_contact(&self) -> Vec<Line> {
        let lead = "First contact = the least of all the meetings";
        let question = "Where is the hit?";
        let Some(impact) = &self.impact else {
            return vec![
                Line::equals(lead, "none that the box goes on past").finding(true),
                Line::asking(question, "There is no hit."),
            ];
        };
        let earliest = [&self.forward, &self.backward].map(|edges| Some(edges.earliest()?.nearer_end().0));
        let term = Term::least(earliest.into_iter().flatten());
        // A meeting that is only a graze can come before the one that stops the move.
        let distance = match earliest.into_iter().flatten().reduce(f64::min) {
            Some(least) if (least - impact.distance).abs() <= SKIN => Line::sum(lead, &term, impact.distance),
            _ => Line::equals(lead, figure(impact.distance)),
        };
        let corners = Vec::from_iter(impact.region.iter().map(|&corner| point(corner, 3))).join(", ");
        vec![
            distance.then(" m").finding(false),
            Line::asking(
                question,
                format!("The meetings at that distance make a {}: {corners}.", impact.region_name()),
            ),
        ]
    }
}
