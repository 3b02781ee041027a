//! Where products stand in their file's coordinates.

use super::axes::{axes, pose_of};
use super::grid;
use super::shape::Source;
use super::step::StepFile;
use super::units::Units;
use super::value::Value;
use crate::geometry::{Affine, Pose};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// The longest chain of placements. Real files have fewer than ten links.
pub const MAX_CHAIN: usize = 64;

/// Resolves placements to metres in the file's coordinates.
#[derive(Clone)]
pub struct Placements<'a> {
    pub step: &'a StepFile,
    pub units: Units,
    /// By axis, its grid.
    grids: Arc<FxHashMap<u32, u32>>,
    parents: FxHashMap<u32, Affine>,
}

impl<'a> Placements<'a> {
    pub fn new(step: &'a StepFile, units: Units) -> Self {
        Self { step, units, grids: Arc::new(grid::grids_by_axis(step)), parents: FxHashMap::default() }
    }

    pub fn axes(&self, value: &Value) -> Pose {
        pose_of(&axes(self.step, self.units.metres(), value))
    }

    pub fn world(&mut self, value: &Value) -> Result<Option<Pose>, String> {
        Ok(self.frame(value)?.map(|frame| pose_of(&frame)))
    }

    /// A placement with all its parents. `Ok(None)` if the chain has a place along an alignment in it.
    pub fn frame(&mut self, value: &Value) -> Result<Option<Affine>, String> {
        let mut chain = SmallVec::<[(u32, Affine); 4]>::new();
        let mut next = value.reference();
        let mut frame = Affine::IDENTITY;
        while let Some(id) = next {
            if let Some(known) = self.parents.get(&id) {
                frame = *known;
                break;
            }
            if chain.len() == MAX_CHAIN {
                return Err(format!("its placements form a cycle, or a chain longer than the limit of {MAX_CHAIN}"));
            }
            let local = match self.step.type_of(id) {
                "IFCLOCALPLACEMENT" => axes(self.step, self.units.metres(), &self.step.attribute(id, 1)),
                "IFCGRIDPLACEMENT" => {
                    let source = Source::new(self.step, self.units);
                    source
                        .entity(id)
                        .and_then(|placement| grid::place(&placement))
                        .map_err(|fault| fault.to_string())?
                }
                "IFCLINEARPLACEMENT" => return Ok(None),
                _ => return Err(format!("its placement refers to #{id}, which is missing or is no placement")),
            };
            chain.push((id, local));
            next = self.parent(id);
        }
        for (depth, (id, local)) in chain.into_iter().enumerate().rev() {
            frame *= local;
            if depth > 0 {
                self.parents.insert(id, frame);
            }
        }
        Ok(Some(frame))
    }

    /// The placement that another is relative to. For one on a grid, it is the grid's.
    pub fn parent(&self, placement: u32) -> Option<u32> {
        if self.step.type_of(placement) != "IFCGRIDPLACEMENT" {
            return self.step.attribute(placement, 0).reference();
        }
        let grid = self.grids.get(&grid::first_axis(self.step, placement)?)?;
        self.step.get(*grid).at(5).reference()
    }
}
