//! The path of a sweep, and how much of it the sweep's range takes.
//!
//! Exporters disagree on what the parameter of a path counts. A range that is the whole path by any of their ways of
//! counting is taken for that, because a pipe that is cut short has clashes that nobody sees.

use super::curves::{End, curve, stretch};
use super::entity::{Entity, Made};
use crate::geometry::modelling::curve::Curve;
use crate::geometry::modelling::piece::{Basis, Piece};

/// Two parameters that differ by less than this share are one, rounded in two ways.
const ROUNDING: f64 = 1e-3;

/// What a piece of a path can add to the parameter.
#[derive(Clone, Copy)]
enum Counting {
    /// What IFC says.
    Standard,
    One,
    Length,
    Radians,
    Degrees,
}

const OF_LINES: [Counting; 3] = [Counting::Standard, Counting::One, Counting::Length];
const OF_ARCS: [Counting; 5] =
    [Counting::Standard, Counting::One, Counting::Length, Counting::Radians, Counting::Degrees];

impl Counting {
    /// `unit` is the metres in the file's length unit.
    fn of(self, piece: &Piece, unit: f64) -> f64 {
        let angle = (piece.range[1] - piece.range[0]).abs();
        match self {
            Self::Standard => piece.span,
            Self::One => 1.0,
            Self::Length => piece.length() / unit,
            Self::Radians => angle,
            Self::Degrees => angle.to_degrees(),
        }
    }
}

/// The path of a sweep, whose attribute `start` is an optional parameter for its start, and the next one for its end.
pub fn directrix(sweep: &Entity, path: usize, start: usize) -> Made<Curve> {
    let entity = sweep.follow(path)?;
    let [from, to] = [start, start + 1].map(|attribute| sweep.at(attribute).number());
    if let (Some(from), Some(to), "IFCLINE" | "IFCCIRCLE" | "IFCELLIPSE") = (from, to, entity.kind) {
        return stretch(&entity, [from, to].map(End::Parameter), true);
    }
    let whole = curve(&entity)?;
    if sweep.source.step.attribute_text(sweep.id, start + 1).starts_with("IFCLENGTHMEASURE") {
        let [from, to] = [from.unwrap_or(0.0), to.unwrap_or(f64::MAX)].map(|length| length * sweep.metres());
        return sweep.blame(whole.by_length().between(from, to));
    }
    let from = from.unwrap_or(0.0);
    if entity.kind == "IFCTRIMMEDCURVE" || (from == 0.0 && to.is_none_or(|to| is_its_end(&entity, &whole, to))) {
        return Ok(whole);
    }
    let part = stretch(&entity, [from, to.unwrap_or(whole.span())].map(End::Parameter), true)?;
    let share = part.length() / whole.length();
    if share < 1.0 - ROUNDING {
        let cause = format!("has a range that takes only {:.0}% of its path", (share * 100.0).floor());
        sweep.source.doubts.borrow_mut().push(sweep.fault(cause));
    }
    Ok(part)
}

/// Whether some exporter would give this parameter to the end of the path.
fn is_its_end(entity: &Entity, path: &Curve, parameter: f64) -> bool {
    let is_near = |total: f64| (parameter - total).abs() <= ROUNDING * total;
    let is_composite = entity.kind.contains("COMPOSITE");
    if parameter == 0.0 || parameter == 1.0 || (is_composite && parameter == entity.at(0).items().len() as f64) {
        return true;
    }
    if is_near(path.span()) {
        return true;
    }
    let (arcs, lines): (Vec<&Piece>, Vec<&Piece>) =
        path.pieces().iter().partition(|piece| matches!(piece.basis, Basis::Conic { .. }));
    let total = |pieces: &[&Piece], counting: Counting| -> f64 {
        pieces.iter().map(|piece| counting.of(piece, entity.metres())).sum()
    };
    let of_arcs = OF_ARCS.map(|counting| total(&arcs, counting));
    let of_lines = OF_LINES.map(|counting| total(&lines, counting));
    of_lines.iter().any(|lines| of_arcs.iter().any(|arcs| is_near(lines + arcs)))
}
