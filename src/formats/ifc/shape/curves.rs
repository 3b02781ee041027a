//! IFC's curves.

use super::entity::{Entity, Made};
use crate::geometry::Vec3;
use crate::geometry::modelling::curve::Curve;
use crate::geometry::modelling::piece::{Basis, Piece};
use crate::geometry::modelling::spline::{Knots, Spline, Weighted, weighted};
use std::f64::consts::TAU;
use std::sync::Arc;

/// Angles on a circle that differ by less than this are the same.
const SAME_ANGLE: f64 = 1e-7;
/// A full turn that a file has rounded up is over by less than this.
const ROUNDED_TURN: f64 = 0.02;
/// No knot of a real spline is repeated more often than this.
const MAX_MULTIPLICITY: usize = 64;

/// Where a stretch of a curve starts or stops.
#[derive(Clone, Copy)]
pub enum End {
    Point(Vec3),
    /// As the file gives it.
    Parameter(f64),
}

pub fn curve(entity: &Entity) -> Made<Curve> {
    match entity.kind {
        "IFCPOLYLINE" => entity.blame(Curve::polyline(&entity.points(0)?)),
        "IFCINDEXEDPOLYCURVE" => indexed(entity),
        "IFCCIRCLE" | "IFCELLIPSE" => stretch(entity, [End::Parameter(0.0); 2], true),
        "IFCTRIMMEDCURVE" => stretch(&entity.follow(0)?, [trim(entity, 1)?, trim(entity, 2)?], entity.flag(3)),
        "IFCCOMPOSITECURVE" | "IFC2DCOMPOSITECURVE" | "IFCBOUNDARYCURVE" | "IFCOUTERBOUNDARYCURVE" => composite(entity),
        "IFCBSPLINECURVEWITHKNOTS"
        | "IFCRATIONALBSPLINECURVEWITHKNOTS"
        | "IFCBEZIERCURVE"
        | "IFCRATIONALBEZIERCURVE" => spline(entity),
        "IFCSURFACECURVE" | "IFCSEAMCURVE" | "IFCINTERSECTIONCURVE" => curve(&entity.follow(0)?),
        "IFCOFFSETCURVE2D" => {
            let beside = curve(&entity.follow(0)?)?.beside(entity.length_or(1, 0.0), entity.chord);
            entity.blame(beside.and_then(|points| Curve::polyline(&points)))
        }
        _ => Err(entity.unsupported()),
    }
}

/// A point needs no unit of angle, which exporters get wrong, so it is preferred where a file gives both.
fn trim(entity: &Entity, attribute: usize) -> Made<End> {
    let values = entity.at(attribute).items();
    match values.iter().find(|value| value.reference().is_some()) {
        Some(point) => entity.point_in(point).map(End::Point),
        None => values
            .iter()
            .find_map(|value| value.number())
            .map(End::Parameter)
            .ok_or_else(|| entity.fault("is not trimmed")),
    }
}

/// The part of a curve from one end to the other. A closed curve goes round against its own direction unless
/// `is_forward`.
pub fn stretch(entity: &Entity, ends: [End; 2], is_forward: bool) -> Made<Curve> {
    let parameters = |nearest: &dyn Fn(Vec3) -> f64, given: &dyn Fn(f64) -> f64| {
        ends.map(|end| match end {
            End::Point(point) => nearest(point),
            End::Parameter(parameter) => given(parameter),
        })
    };
    match entity.kind {
        "IFCLINE" => {
            let origin = entity.point(0)?;
            let vector = entity.follow(1)?;
            let step = vector.direction(0)? * vector.length_or(1, 0.0);
            let range = parameters(&|point| (point - origin).dot(step) / step.length_squared(), &|given| given);
            let span = (range[1] - range[0]).abs();
            entity.blame(Curve::new([Piece { basis: Basis::Line { origin, step }, range, span }]))
        }
        "IFCCIRCLE" | "IFCELLIPSE" => {
            let frame = entity.axes(0);
            let center = frame.translation;
            let x = frame.matrix3.x_axis * entity.size(1)?;
            let y = frame.matrix3.y_axis * entity.size(if entity.kind == "IFCCIRCLE" { 1 } else { 2 })?;
            let radians = entity.radians(&parameters(&|_| 0.0, &|given| given));
            let angle_of = |point: Vec3| {
                ((point - center).dot(y) / y.length_squared()).atan2((point - center).dot(x) / x.length_squared())
            };
            let [from, to] = parameters(&angle_of, &|given| given * radians);
            let sense = if is_forward { 1.0 } else { -1.0 };
            let turn = turn_of((to - from) * sense);
            let range = [from, from + turn * sense];
            entity.blame(Curve::new([Piece { basis: Basis::Conic { center, x, y }, range, span: turn / radians }]))
        }
        "IFCSURFACECURVE" | "IFCSEAMCURVE" | "IFCINTERSECTIONCURVE" => stretch(&entity.follow(0)?, ends, is_forward),
        _ => {
            let whole = curve(entity)?;
            let start = whole.pieces()[0].range[0];
            let start = if entity.kind.contains("SPLINE") { start } else { 0.0 };
            let [from, to] = parameters(&|point| whole.nearest(point), &|given| given - start);
            let backward = || whole.between(to, from).map(|curve| curve.reversed());
            entity.blame(if is_forward { whole.between(from, to) } else { backward() })
        }
    }
}

/// How far an arc goes round, given the difference between the angles at its ends.
fn turn_of(difference: f64) -> f64 {
    let turn = difference.rem_euclid(TAU);
    let is_full = turn <= SAME_ANGLE || (TAU..TAU + ROUNDED_TURN).contains(&difference);
    if is_full { TAU } else { turn }
}

fn indexed(entity: &Entity) -> Made<Curve> {
    let points = entity.point_list()?;
    let segments = entity.source.step.attribute_text(entity.id, 1);
    if !segments.contains("INDEX") {
        return entity.blame(Curve::polyline(&points));
    }
    let mut pieces = Vec::new();
    for segment in segments.split("IFC").skip(1) {
        let indices = segment.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let corners: Option<Vec<Vec3>> =
            indices.map(|index| points.get(index.parse::<usize>().ok()?.checked_sub(1)?).copied()).collect();
        match corners.as_deref() {
            Some(&[from, through, to]) if segment.starts_with("ARC") => pieces.push(Piece::arc([from, through, to])),
            Some(corners) => pieces.extend(corners.windows(2).map(|ends| Piece::line(ends[0], ends[1]))),
            None => return Err(entity.fault("has an index beyond its points")),
        }
    }
    entity.blame(Curve::new(pieces))
}

fn composite(entity: &Entity) -> Made<Curve> {
    let mut parts = Vec::new();
    for segment in entity.follow_all(0) {
        let segment = segment?;
        if !segment.kind.contains("COMPOSITECURVESEGMENT") {
            return Err(segment.unsupported());
        }
        match curve(&segment.follow(2)?) {
            Ok(part) => {
                let part = if segment.flag(1) { part } else { part.reversed() };
                // Only a reparametrised segment has this attribute.
                match segment.at(3).number() {
                    Some(span) if span > 0.0 => parts.push(part.with_span(span)),
                    _ => parts.push(part),
                }
            }
            Err(fault) if fault.cause == Curve::NO_LENGTH => {}
            Err(fault) => return Err(fault),
        }
    }
    entity.blame(Curve::chain(parts))
}

/// The knots of a B-spline with `points` control points, from the attributes that hold its degree, its
/// multiplicities and its knots.
pub fn knots(entity: &Entity, [degree, multiplicities, values]: [usize; 3], points: usize) -> Made<Knots> {
    let counted = entity
        .numbers::<f64>(values)?
        .into_iter()
        .zip(entity.numbers::<u32>(multiplicities)?.into_iter().map(|times| times as usize));
    let values = counted.flat_map(|(value, times)| std::iter::repeat_n(value, times.min(MAX_MULTIPLICITY))).collect();
    let degree = entity.at(degree).number().unwrap_or_default() as usize;
    Knots::new(degree, values, points).ok_or_else(|| entity.fault("has knots that do not fit its points"))
}

/// Control points with the weights that `attribute` lists, if the entity is rational.
pub fn with_weights(entity: &Entity, points: &[Vec3], attribute: usize) -> Made<Vec<Weighted>> {
    let weights = if entity.kind.contains("RATIONAL") { entity.numbers(attribute)? } else { vec![1.0; points.len()] };
    if weights.len() != points.len() || !weights.iter().all(|&weight| weight > 0.0) {
        return Err(entity.fault("has weights that do not fit its points"));
    }
    Ok(points.iter().zip(weights).map(|(&point, weight)| weighted(point, weight)).collect())
}

fn spline(entity: &Entity) -> Made<Curve> {
    let points = entity.points(1)?;
    let spline = if entity.kind.contains("BEZIER") {
        let degree = entity.at(0).number().unwrap_or_default() as usize;
        let knots =
            Knots::bezier(degree, points.len()).ok_or_else(|| entity.fault("has the wrong number of points"))?;
        Spline { knots, points: with_weights(entity, &points, 5)? }
    } else {
        Spline { knots: knots(entity, [0, 5, 6], points.len())?, points: with_weights(entity, &points, 8)? }
    };
    let spline = Arc::new(spline);
    let piece = |range: [f64; 2]| Piece { basis: Basis::Spline(spline.clone()), range, span: range[1] - range[0] };
    entity.blame(Curve::new(spline.knots.spans().map(piece)))
}
