//! The versions of BCF that are written.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    #[default]
    V2_1,
    V3_0,
}

impl Version {
    pub const ALL: [Self; 2] = [Self::V2_1, Self::V3_0];

    pub fn name(self) -> &'static str {
        match self {
            Self::V2_1 => "2.1",
            Self::V3_0 => "3.0",
        }
    }
}
