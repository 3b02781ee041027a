//! One opening.

use super::provisions::Cover;
use crate::geometry::{Obb, Vec3};
use crate::model::length::Units;
use crate::model::{ElementId, Pair, pair};
use crate::review::{Ledger, Status};
use std::collections::BTreeSet;
use std::f64::consts::TAU;

/// A round opening is drawn with this many sides.
const SIDES: u32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// Of a wall or floor that is made of parts, the thickest that it goes through.
    pub host: ElementId,
    /// In order. Each is a service and its host, or a part of that.
    pub penetrations: Vec<[ElementId; 2]>,
    /// The conflicts that its services have at the opening itself, so that they may yet move.
    pub conflicts: Vec<Pair>,
    /// In order. Insulation is among them if it clashes with the host.
    pub services: Vec<ElementId>,
    /// Its axes are the width, the height and the depth. In a wall the width is level, and the height points up.
    pub obb: Obb,
    pub is_round: bool,
    pub cover: Cover,
    /// Indices into the building's provisions, of those that it meets.
    pub provisions: Vec<usize>,
    /// Counts the earlier openings in this host that share a service with it.
    pub repeat: usize,
}

impl Opening {
    /// The width, the height and the depth.
    pub fn size(&self) -> Vec3 {
        2.0 * self.obb.half
    }

    /// Such as `650 × 350` or `Ø150`.
    pub fn show_size(&self, units: Units) -> String {
        units.show_section(self.size().x, (!self.is_round).then_some(self.size().y))
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.penetrations.iter().map(|&[service, host]| pair(service, host))
    }

    /// In order, with [`Opening::host`] among them.
    pub fn hosts(&self) -> BTreeSet<ElementId> {
        self.penetrations.iter().map(|[_, host]| *host).collect()
    }

    /// The indices of its penetrations in the ledger, in order. One that a drag has only just made is not there yet.
    pub fn records(&self, ledger: &Ledger) -> Vec<usize> {
        let mut records: Vec<usize> = self.pairs().filter_map(|pair| ledger.index_of(pair)).collect();
        records.sort_unstable();
        records
    }

    /// It is named for its oldest penetration, so that the mark outlasts new exports as that number does.
    pub fn mark(&self, ledger: &Ledger) -> String {
        let Some(&first) = self.records(ledger).first() else { return "new".into() };
        let suffix = if self.repeat > 0 { format!(".{}", self.repeat + 1) } else { String::new() };
        format!("O-{}{suffix}", ledger.records[first].number)
    }

    /// That of its least advanced penetration.
    pub fn status(&self, ledger: &Ledger) -> Status {
        let status = |pair: Pair| ledger.index_of(pair).map_or(Status::New, |index| ledger.records[index].status);
        self.pairs().map(status).min().unwrap_or_default()
    }

    /// Its outline on each of the host's faces.
    pub fn rims(&self) -> [Vec<Vec3>; 2] {
        let on_circle = |side: u32| (f64::from(side) * TAU / f64::from(SIDES)).sin_cos();
        let corners: Vec<(f64, f64)> = match self.is_round {
            true => (0..SIDES).map(on_circle).collect(),
            false => vec![(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
        };
        [-1.0, 1.0]
            .map(|z| corners.iter().map(|&(x, y)| self.obb.world_point(Vec3::new(x, y, z) * self.obb.half)).collect())
    }
}
