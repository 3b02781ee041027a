//! The arguments that several commands share.

use super::values::{Format, size};
use crate::error::Result;
use crate::formats::project::Project;
use crate::model::rules::IgnoreRules;
use crate::resolve::Mode;
use crate::workspace::Draft;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Inputs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct RuleArgs {
    /// How far solids may reach into each other and only touch [default: 1mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// How far apart solids must stay [default: 0]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    clearance: Option<f64>,
    /// Use the rules of this project
    #[arg(long, value_name = "PROJECT")]
    rules: Option<PathBuf>,
    /// Switch off the rules that ignore intended contact
    #[arg(long)]
    all_pairs: bool,
}

impl RuleArgs {
    pub fn apply(&self, mut draft: Draft) -> Result<Draft> {
        let mut rules = match &self.rules {
            Some(path) => Project::read(path)?.rule_set(),
            None => draft.project.rule_set(),
        };
        rules.limits.tolerance = self.tolerance.unwrap_or(rules.limits.tolerance);
        rules.limits.clearance = self.clearance.unwrap_or(rules.limits.clearance);
        if self.all_pairs {
            rules.ignore = IgnoreRules::NONE;
        }
        draft.project.set_rules(&rules);
        Ok(draft)
    }
}

#[derive(Args)]
pub struct Mover {
    /// The element to move
    #[arg(long, value_name = "ID")]
    pub element: String,
    /// Move the element alone, even if that opens its joints
    #[arg(long)]
    rigid: bool,
    /// Let terminals and equipment go with the run, where they would hold it
    #[arg(long, conflicts_with = "rigid")]
    with_equipment: bool,
}

impl Mover {
    pub fn mode(&self) -> Mode {
        match (self.rigid, self.with_equipment) {
            (true, _) => Mode::Rigid,
            (_, true) => Mode::WithEquipment,
            _ => Mode::Connected,
        }
    }
}
