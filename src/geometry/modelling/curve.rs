//! Curves, which stay exact until they are divided into chords.

use super::piece::{Basis, NO_LENGTH, Piece};
use super::{Flaw, MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use crate::geometry::{Affine, Vec3};
use std::f64::consts::TAU;

/// Ends that are this close are meant to meet.
const JOINED: f64 = 1e-4;

/// One or more pieces, each starting where the last one ends. Its parameter runs from 0 through their spans.
#[derive(Clone, Debug)]
pub struct Curve {
    pieces: Vec<Piece>,
}

impl Curve {
    pub const NO_LENGTH: Flaw = "has no length";

    /// Gaps between the pieces are bridged by lines.
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, Flaw> {
        let mut joined: Vec<Piece> = Vec::new();
        for piece in pieces {
            if !piece.point(0.5).is_finite() {
                return Err("has a point that is not finite");
            }
            let gap = joined.last().map(|last| [last.point(1.0), piece.point(0.0)]);
            if let Some([from, to]) = gap.filter(|[from, to]| from.distance(*to) > JOINED) {
                joined.push(Piece { span: 0.0, ..Piece::line(from, to) });
            }
            if piece.has_length() {
                joined.push(piece);
            }
        }
        if joined.is_empty() { Err(Self::NO_LENGTH) } else { Ok(Self { pieces: joined }) }
    }

    pub fn polyline(points: &[Vec3]) -> Result<Self, Flaw> {
        Self::new(points.windows(2).map(|ends| Piece::line(ends[0], ends[1])))
    }

    pub fn ellipse(x_radius: f64, y_radius: f64) -> Result<Self, Flaw> {
        let basis = Basis::Conic { center: Vec3::ZERO, x: Vec3::X * x_radius, y: Vec3::Y * y_radius };
        Self::new([Piece { basis, range: [0.0, TAU], span: TAU }])
    }

    /// A polyline whose corners are rounded, each by its own radius or as much of it as there is room for.
    pub fn rounded(corners: &[(Vec3, f64)], is_closed: bool) -> Result<Self, Flaw> {
        Self::new(Self::rounded_pieces(corners, is_closed))
    }

    /// The same as a profile's outline. A sharp corner, or a side that its corners have used up, stays as a piece with no
    /// length. So two outlines of one kind always pair up piece by piece, as a taper needs.
    pub fn outline(corners: &[(Vec3, f64)]) -> Result<Self, Flaw> {
        let pieces = Self::rounded_pieces(corners, true);
        Self::new(pieces.iter().cloned())?;
        Ok(Self { pieces })
    }

    /// An arc for each corner, and a line for each side.
    fn rounded_pieces(corners: &[(Vec3, f64)], is_closed: bool) -> Vec<Piece> {
        let count = corners.len();
        let neighbours = |index: usize| [(index + count - 1) % count, (index + 1) % count];
        let sides = |index: usize| neighbours(index).map(|other| corners[other].0 - corners[index].0);
        let wanted_setback = |index: usize| {
            let [back, on] = sides(index);
            let is_end = !is_closed && (index == 0 || index + 1 == count);
            let setback = corners[index].1 / (back.angle_between(on) / 2.0).tan();
            if is_end || !setback.is_finite() { 0.0 } else { setback.max(0.0) }
        };
        let mut pieces = Vec::new();
        let mut reached: Option<Vec3> = None;
        for (index, &(corner, _)) in corners.iter().enumerate() {
            let wanted = wanted_setback(index);
            let room = |other: usize| corners[other].0.distance(corner) / (wanted + wanted_setback(other));
            let setback = wanted * neighbours(index).map(room).into_iter().fold(1.0, f64::min);
            let [back, on] = sides(index).map(Vec3::normalize_or_zero);
            let [from, to] = [back, on].map(|side| corner + side * setback);
            pieces.extend(reached.replace(to).map(|last| Piece::line(last, from)));
            if setback > NO_LENGTH {
                let (sine, cosine) = (back.angle_between(on) / 2.0).sin_cos();
                let middle = corner + (back + on).normalize_or_zero() * setback * (1.0 - sine) / cosine;
                pieces.push(Piece { span: 0.0, ..Piece::arc([from, middle, to]) });
            } else {
                pieces.push(Piece { span: 0.0, ..Piece::line(from, from) });
            }
        }
        if let (true, Some(last), Some(first)) = (is_closed, reached, pieces.first()) {
            pieces.push(Piece { span: 0.0, ..Piece::line(last, first.point(0.0)) });
        }
        pieces
    }

    /// The curves end to end. Exporters often get a part's direction wrong, so one that plainly runs the
    /// wrong way is turned round.
    pub fn chain(mut parts: Vec<Self>) -> Result<Self, Flaw> {
        for index in 0..parts.len() {
            let gap = |[start, end]: [Vec3; 2]| match (index.checked_sub(1), parts.get(index + 1)) {
                (Some(before), _) => parts[before].ends()[1].distance(start),
                (None, Some(next)) => next.ends().into_iter().map(|own| own.distance(end)).fold(f64::MAX, f64::min),
                (None, None) => 0.0,
            };
            let [start, end] = parts[index].ends();
            if gap([start, end]) > JOINED && gap([end, start]) <= JOINED {
                parts[index] = parts[index].reversed();
            }
        }
        Self::new(parts.into_iter().flat_map(|part| part.pieces))
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.pieces[0].point(0.0), self.pieces[self.pieces.len() - 1].point(1.0)]
    }

    pub fn end_tangents(&self) -> [Vec3; 2] {
        [self.pieces[0].tangent(0.0), self.pieces[self.pieces.len() - 1].tangent(1.0)]
    }

    pub fn is_closed(&self) -> bool {
        let [start, end] = self.ends();
        start.distance(end) <= JOINED
    }

    pub fn closed(mut self) -> Self {
        let [start, end] = self.ends();
        if !self.is_closed() {
            self.pieces.push(Piece { span: 0.0, ..Piece::line(end, start) });
        }
        self
    }

    pub fn reversed(&self) -> Self {
        Self { pieces: self.pieces.iter().rev().map(|piece| piece.part([1.0, 0.0])).collect() }
    }

    pub fn mapped(&self, map: &Affine) -> Self {
        let mapped = |piece: &Piece| Piece { basis: piece.basis.mapped(map), range: piece.range, span: piece.span };
        Self { pieces: self.pieces.iter().map(mapped).collect() }
    }

    /// The same curve, with its length as its parameter.
    pub fn by_length(&self) -> Self {
        Self { pieces: self.pieces.iter().map(|piece| Piece { span: piece.length(), ..piece.clone() }).collect() }
    }

    /// The same curve, with a parameter that runs from 0 to `span`.
    pub fn with_span(mut self, span: f64) -> Self {
        let scale = span / self.span();
        for piece in &mut self.pieces {
            piece.span *= scale;
        }
        self
    }

    pub fn length(&self) -> f64 {
        self.pieces.iter().map(Piece::length).sum()
    }

    pub fn span(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.span).sum()
    }

    /// Each piece with the parameter at which it starts.
    fn with_starts(&self) -> impl Iterator<Item = (f64, &Piece)> {
        self.pieces.iter().scan(0.0, |reached, piece| Some((std::mem::replace(reached, *reached + piece.span), piece)))
    }

    /// The piece that a parameter falls in, and the share of the way along it.
    fn locate(&self, at: f64) -> (&Piece, f64) {
        match self.with_starts().find(|(start, piece)| piece.span > 0.0 && at <= start + piece.span) {
            Some((start, piece)) => (piece, ((at - start) / piece.span).max(0.0)),
            None => (&self.pieces[self.pieces.len() - 1], 1.0),
        }
    }

    pub fn point(&self, at: f64) -> Vec3 {
        let (piece, share) = self.locate(at);
        piece.point(share)
    }

    pub fn tangent(&self, at: f64) -> Vec3 {
        let (piece, share) = self.locate(at);
        piece.tangent(share)
    }

    /// The parameter at which it comes nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> f64 {
        let measured = self.with_starts().map(|(start, piece)| {
            let share = piece.nearest(point);
            (piece.point(share).distance_squared(point), start + piece.span * share)
        });
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, at)| at)
    }

    /// The stretch between two parameters. A closed curve goes on past its end to reach `to`.
    pub fn between(&self, from: f64, to: f64) -> Result<Self, Flaw> {
        let within = |from: f64, to: f64| {
            self.with_starts().filter_map(move |(start, piece)| {
                if piece.span == 0.0 {
                    return (from < start && start < to).then(|| piece.clone());
                }
                let shares = [from, to].map(|at| ((at - start) / piece.span).clamp(0.0, 1.0));
                (shares[0] < shares[1]).then(|| piece.part(shares))
            })
        };
        let is_empty_or_backward = to <= from || self.point(from).distance(self.point((from + to) / 2.0)) < NO_LENGTH;
        match (is_empty_or_backward, self.is_closed()) {
            (false, _) => Self::new(within(from, to)),
            (true, true) => Self::new(within(from, f64::MAX).chain(within(f64::MIN, to))),
            (true, false) => Self::new(within(to, from)).map(|curve| curve.reversed()),
        }
    }

    /// For each piece, how many chords keep within `chord` of it, and of whatever runs `reach` beside it.
    pub fn steps(&self, chord: f64, reach: f64) -> Vec<usize> {
        self.pieces.iter().map(|piece| piece.steps(chord, reach)).collect()
    }

    /// The ends of the chords, with so many in each piece.
    pub fn divided(&self, steps: &[usize]) -> Result<Vec<Vec3>, Flaw> {
        if steps.iter().fold(0, |sum: usize, &steps| sum.saturating_add(steps)) > MAX_TRIANGLES / 4 {
            return Err(TOO_MANY_TRIANGLES);
        }
        let mut points = Vec::new();
        for (piece, &steps) in self.pieces.iter().zip(steps) {
            points.extend((0..steps).map(|step| piece.point(step as f64 / steps as f64)));
        }
        points.push(self.ends()[1]);
        Ok(points)
    }

    /// The corners of the line that runs `offset` to its left in plan, with a mitre at each of its own corners.
    pub fn beside(&self, offset: f64, chord: f64) -> Result<Vec<Vec3>, Flaw> {
        let points = self.divided(&self.steps(chord, offset.abs()))?;
        let mut headings: Vec<Vec3> = points.windows(2).map(|ends| (ends[1] - ends[0]).normalize_or_zero()).collect();
        let [start, end] =
            if self.is_closed() { [headings[headings.len() - 1], headings[0]] } else { self.end_tangents() };
        headings.insert(0, start);
        headings.push(end);
        let last = points.len() - 1;
        let shifted = |(index, point): (usize, &Vec3)| {
            let [arriving, leaving] = match index {
                0 if !self.is_closed() => [start; 2],
                _ if index == last && !self.is_closed() => [end; 2],
                _ => [headings[index], headings[index + 1]],
            };
            *point + Vec3::Z.cross(arriving + leaving) * offset / (1.0 + arriving.dot(leaving))
        };
        Ok(points.iter().enumerate().map(shifted).collect())
    }

    pub fn points(&self, chord: f64) -> Result<Vec<Vec3>, Flaw> {
        self.divided(&self.steps(chord, 0.0))
    }
}
