//! Values that people may type in more than one way.

use crate::model::length::{self, LONGEST, round_to};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number in the project's units, or text with a unit of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Bare(f64),
    Metres(f64),
}

impl Length {
    /// Applies the project's unit, and returns the metres.
    pub(super) fn settle(&mut self, unit: f64) -> Result<f64, String> {
        if let Self::Bare(number) = *self {
            *self = Self::Metres(round_to(number * unit, 12));
        }
        Some(self.metres()).filter(|metres| metres.abs() <= LONGEST).ok_or_else(|| "a length is too large".into())
    }

    pub fn metres(self) -> f64 {
        let (Self::Bare(number) | Self::Metres(number)) = self;
        number
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(round_to(self.metres(), 9))
    }
}

/// Implements the visitor methods for the three kinds of JSON number.
macro_rules! visit_numbers {
    ($make:expr) => {
        fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
            Ok($make(number))
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }
    };
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = Length;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a length, such as 0.05 or \"50 mm\"")
            }

            visit_numbers!(Length::Bare);

            fn visit_str<E: Error>(self, text: &str) -> Result<Length, E> {
                length::parse(text, None)
                    .map(Length::Metres)
                    .or_else(|_| length::parse(text, Some(1.0)).map(Length::Bare))
                    .map_err(E::custom)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// One angle for a plan, or three for space, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Rotation {
    Plan(f64),
    Space([f64; 3]),
}

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Rotation;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("one angle or a list of three, in degrees")
            }

            visit_numbers!(Rotation::Plan);

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Rotation, A::Error> {
                let angles = Vec::<f64>::deserialize(serde::de::value::SeqAccessDeserializer::new(items))?;
                angles[..].try_into().map(Rotation::Space).map_err(|_| A::Error::invalid_length(angles.len(), &self))
            }
        }
        deserializer.deserialize_any(Either)
    }
}
