//! The offsets, resizes and bends that a user makes with the handles.

use super::line::Line;
use super::request::{Freedom, Pull, Request};
use super::router::Router;
use crate::geometry::{Obb, Vec3, shadow_of, silhouette};
use crate::model::{Contour, ElementId, FixLimits, Profile, Role};
use crate::resolve::connected::FLEXIBLE_SHARE;
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::Layout;

/// Lines within about 2° of each other are parallel.
const PARALLEL: f64 = 0.9994;
/// Runs that are offset together share this angle, in degrees, unless another is chosen. Ducts and pipes both come in it.
const SHARED_ANGLE: f64 = 45.0;
/// With nothing to pass, a new stretch is this share of its straight.
const USUAL_SHARE: f64 = 0.3;
/// A new stretch reaches this far past what it is to pass.
const PAST_OBSTACLE: f64 = 0.05;

/// The piece of a straight that an offset or a resize works on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// The straight that it lies in.
    pub element: ElementId,
    /// On the centre line.
    pub ends: [Vec3; 2],
    /// It is an offset or a resize already.
    pub is_again: bool,
}

impl Stretch {
    /// The offset or resize that an element is part of; or else the stretch that passes `obstacles`; or else one in
    /// the middle. `None` for anything but a straight of a model.
    pub fn of(layout: &Layout, id: ElementId, obstacles: &[ElementId]) -> Option<Self> {
        let id = layout.building.carrier(id);
        let line = Line::of(layout, id).filter(|line| !layout.building.file(line.origin).is_typed())?;
        let middle_of = |id: ElementId| line.station(layout.solid(id).obb.center);
        let mut leg = line.leg_at(middle_of(id));
        if let Some(link) = line.links.iter().position(|link| (link.span[0]..link.span[1]).contains(&middle_of(id))) {
            leg = if is_altered(layout, &line, link) { link } else { link + 1 };
        }
        let whole = line.span_of(leg);
        let lies_on_leg = |&member: &ElementId| (whole[0]..=whole[1]).contains(&middle_of(member));
        let element = line.members.iter().copied().find(lies_on_leg)?;
        let is_again = is_altered(layout, &line, leg);
        let span = if is_again { whole } else { fresh_span(layout, &line, leg, obstacles) };
        Some(Self { element, ends: span.map(|station| line.port(station, &line.levels[leg]).center), is_again })
    }

    pub fn axis(&self) -> Vec3 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec3::X)
    }

    pub fn middle(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    fn pull(&self, profile: Option<Profile>) -> Pull {
        Pull { element: self.element, stretch: self.ends, profile, is_again: self.is_again, is_levelled: false }
    }
}

/// Whether a leg lies further from its straight's own place, or is less like it, than the legs beside it.
fn is_altered(layout: &Layout, line: &Line, leg: usize) -> bool {
    let Some(spine) = layout.building.element(line.origin).spine else { return false };
    let profile = line.original_profile(layout);
    let change = |index: usize| {
        let level = &line.levels[index];
        let away = line.across(line.port(0.0, level).center - spine.ends[0]).length();
        away + (level.profile.size() - profile.size()).length()
    };
    let neighbours = leg.checked_sub(1).into_iter().chain(Some(leg + 1).filter(|&next| next < line.levels.len()));
    neighbours.map(change).any(|other| other < change(leg))
}

fn fresh_span(layout: &Layout, line: &Line, leg: usize, obstacles: &[ElementId]) -> [f64; 2] {
    let [from, to] = line.span_of(leg);
    let middle = (from + to) / 2.0;
    let port = line.port(middle, &line.levels[leg]);
    let half = (port.profile.size() / 2.0 + line.cover(layout)).extend((to - from) / 2.0);
    let window = Obb { center: port.center, axes: port.axes(), half };
    let met = obstacles.iter().filter_map(|&id| silhouette(layout.solid(id), &window));
    let corners: Vec<Vec3> = met.flat_map(|bounds| [bounds.min, bounds.max]).collect();
    if corners.is_empty() {
        return [-1.0, 1.0].map(|side| middle + side * USUAL_SHARE * (to - from) / 2.0);
    }
    let [first, last] = shadow_of(&corners, Vec3::Z);
    [(middle + first - PAST_OBSTACLE).max(from), (middle + last + PAST_OBSTACLE).min(to)]
}

fn route(layout: &Layout, request: Request) -> Plan {
    let mut router = Router::new(layout, request);
    router.confine();
    router.plan().unwrap_or_else(|limit| Plan { limit: Some(limit), ..Plan::default() })
}

/// Pulls a stretch across its straight, and the same stretch of each of `others` that runs beside it.
pub fn offset(
    layout: &Layout,
    stretch: &Stretch,
    others: &[ElementId],
    by: Vec3,
    angle: Option<f64>,
    freedom: Freedom,
) -> Plan {
    let mut pulls = vec![stretch.pull(None)];
    let mut origins = vec![layout.building.origin(stretch.element)];
    for other in others.iter().filter_map(|&id| Stretch::of(layout, id, &[])) {
        let origin = layout.building.origin(other.element);
        if other.axis().dot(stretch.axis()).abs() > PARALLEL && !origins.contains(&origin) {
            origins.push(origin);
            pulls.push(Pull { stretch: stretch.ends, ..other.pull(None) });
        }
    }
    let angle = angle.or((pulls.len() > 1).then_some(SHARED_ANGLE));
    // The further out a run lies, the wider it swings, so that the slants keep their spacing.
    let way = by.reject_from_normalized(stretch.axis()).normalize_or_zero();
    let outward = |pull: &Pull| (layout.solid(pull.element).obb.center - stretch.middle()).dot(way);
    let innermost = if stretch.is_again { 0.0 } else { pulls.iter().map(outward).fold(0.0, f64::min) };
    for pull in &mut pulls {
        let swing = stretch.axis() * (outward(pull) - innermost) * (angle.unwrap_or_default().to_radians() / 2.0).tan();
        pull.stretch = [pull.stretch[0] - swing, pull.stretch[1] + swing];
    }
    route(layout, Request { pulls, by, freedom, angle, ..Request::default() })
}

/// A connected move that goes on where the run is held, with an offset there.
pub fn go_on(layout: &Layout, selection: &[ElementId], by: Vec3, freedom: Freedom) -> Plan {
    let mut request = Request { by, freedom, cuts_late: true, ..Request::default() };
    for id in selection.iter().map(|&id| layout.building.carrier(id)) {
        match Stretch::of(layout, id, &layout.clashing_with(id)) {
            Some(stretch) => request.pulls.push(Pull { is_again: false, ..stretch.pull(None) }),
            None => request.carried.push(id),
        }
    }
    Router::new(layout, request).plan().unwrap_or_else(|limit| Plan { limit: Some(limit), ..Plan::default() })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Width(f64),
    Height(f64),
}

/// The face that stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Held {
    Top,
    #[default]
    Bottom,
}

impl Size {
    /// The rectangle with this side that carries as much air as `original`, in whole steps. `None` if that is too flat.
    pub fn profile(self, original: &Profile, limits: &FixLimits) -> Option<Profile> {
        let (side, size) = match self {
            Self::Width(width) => (0, width),
            Self::Height(height) => (1, height),
        };
        if (size - original.size()[side]).abs() < limits.size_step / 2.0 {
            return Some(*original);
        }
        let with_other = |steps: u32| {
            let other = f64::from(steps) * limits.size_step;
            let [width, height] = if side == 0 { [size, other] } else { [other, size] };
            Profile { contour: Contour::Rectangle, width, height, wall: original.wall }
        };
        let candidates = (1..).map(with_other).take_while(|new| new.size()[1 - side] <= size * limits.flattest + 1e-9);
        let mut candidates = candidates.filter(|new| size <= new.size()[1 - side] * limits.flattest + 1e-9);
        candidates.find(|new| new.equivalent_diameter() >= original.equivalent_diameter() - 1e-9)
    }
}

/// Gives a stretch of a duct another section, with a transition at each end.
pub fn resize(layout: &Layout, stretch: &Stretch, size: Size, held: Held, freedom: Freedom) -> Plan {
    let refusal = |cause| Plan { limit: Some(Limit { element: stretch.element, cause }), ..Plan::default() };
    let Some(line) = Line::of(layout, stretch.element).filter(|line| line.is_duct(layout)) else {
        return refusal(Cause::NoDuct);
    };
    let now = line.level_at(line.station(layout.solid(stretch.element).obb.center)).profile;
    let Some(profile) = size.profile(&line.original_profile(layout), &layout.rules().fixes) else {
        return refusal(Cause::TooFlat);
    };
    let up = line.sides()[1] * line.sides()[1].z.signum();
    let by = up * (profile.height - now.height) / if held == Held::Bottom { 2.0 } else { -2.0 };
    route(layout, Request { pulls: vec![stretch.pull(Some(profile))], by, freedom, ..Request::default() })
}

/// Moves the middle of a flexible duct, as far as it bends. Its ends stay.
pub fn bow(layout: &Layout, id: ElementId, by: Vec3) -> Plan {
    let id = layout.building.carrier(id);
    let element = layout.building.element(id);
    let refusal = |cause| Some(Limit { element: id, cause });
    let members = || std::iter::once(id).chain(layout.riders(id));
    if members().any(|member| layout.is_locked(member)) {
        return Plan { limit: refusal(Cause::Locked), ..Plan::default() };
    }
    let most =
        element.spine.filter(|_| element.role == Role::Flexible).map_or(0.0, |spine| spine.slack() * FLEXIBLE_SHARE);
    let edit = layout.edit(id);
    let wanted = edit.turn * edit.bow + by;
    let by = wanted.clamp_length_max(most) - edit.turn * edit.bow;
    let edits = members().map(|member| (member, layout.edit(member).bowed(by))).collect();
    Plan { by, edits, limit: refusal(Cause::OverBent).filter(|_| wanted.length() > most), ..Plan::default() }
}
