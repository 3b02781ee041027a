//! What a fix must keep to. Practice differs between countries and firms, so each is a setting.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Lengths are metres, and angles degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FixLimits {
    /// What a fix leaves round a run where there is room. It makes no clash.
    pub gap: f64,
    /// Above the floor, where there is no ceiling.
    pub headroom: f64,
    /// The first that fits is used. Trays go by those of ducts.
    pub duct_angles: Vec<f64>,
    pub pipe_angles: Vec<f64>,
    /// On the centre line, in diameters: the usual one, and the one where space is short.
    pub bend_radius: f64,
    pub short_radius: f64,
    pub tray_radius: f64,
    /// The least straight between two fittings that do not touch.
    pub straight: f64,
    /// The steepest that a side of a transition may be.
    pub transition: f64,
    /// The greatest ratio of a duct's sides.
    pub flattest: f64,
    pub size_step: f64,
    /// A pipe whose fall lies between these, in percent, is a drain.
    pub drain_fall: [f64; 2],
    /// Terminals may travel, as long as they stay seated.
    pub moves_terminals: bool,
}

impl Default for FixLimits {
    fn default() -> Self {
        Self {
            gap: 0.025,
            headroom: 2.1,
            duct_angles: vec![30.0, 45.0, 60.0, 90.0],
            pipe_angles: vec![45.0, 90.0],
            bend_radius: 1.5,
            short_radius: 1.0,
            tray_radius: 0.3,
            straight: 0.05,
            transition: 15.0,
            flattest: 4.0,
            size_step: 0.05,
            drain_fall: [0.5, 10.0],
            moves_terminals: false,
        }
    }
}

impl FixLimits {
    /// The flattest elbow that round ducts come in, in degrees. It serves for a rise that is too small for the others.
    pub const FLATTEST_ELBOW: f64 = 15.0;

    /// Fails on a value with which no part could be made.
    pub fn check(&self) -> Result<(), String> {
        let ranges: [(&str, &[f64], RangeInclusive<f64>); 12] = [
            ("gap", &[self.gap], 0.0..=1.0),
            ("headroom", &[self.headroom], 0.0..=20.0),
            ("duct_angles", &self.duct_angles, 5.0..=90.0),
            ("pipe_angles", &self.pipe_angles, 5.0..=90.0),
            ("bend_radius", &[self.bend_radius], 0.5..=20.0),
            ("short_radius", &[self.short_radius], 0.5..=20.0),
            ("tray_radius", &[self.tray_radius], 0.01..=5.0),
            ("straight", &[self.straight], 0.01..=5.0),
            ("transition", &[self.transition], 1.0..=60.0),
            ("flattest", &[self.flattest], 1.0..=20.0),
            ("size_step", &[self.size_step], 0.001..=0.5),
            ("drain_fall", &self.drain_fall, 0.0..=100.0),
        ];
        for (name, values, range) in ranges {
            if values.is_empty() || values.iter().any(|value| !range.contains(value)) {
                return Err(format!("the fix limit `{name}` must be from {} to {}", range.start(), range.end()));
            }
        }
        Ok(())
    }
}
