//! What goes along with a move, and what holds it back.

use crate::model::ElementId;

/// A joint pulled further apart than this is open.
pub(super) const OPEN_JOINT: f64 = 0.001;
/// A shift smaller than this is none.
pub(super) const STILL: f64 = 0.001;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The run follows, so that no joint opens.
    #[default]
    Connected,
    /// The same, and the terminals and equipment that would hold the run go with it.
    WithEquipment,
    /// Only the selected elements move.
    Rigid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Locked,
    Equipment,
    TooShort,
    OverBent,
    OffHost,
    Loop,
    /// An open end of it faces the run, or one of the run faces it, and no joint says that they belong together.
    Unjoined,
    /// It has an end that meets nothing, or whose joint is doubtful.
    OpenEnd,
    NoRoom,
    /// The step is too small for two stock elbows, or they would twist it.
    NoStock,
    /// It lies where the run is to be drawn anew, and is no mere elbow.
    Irreplaceable,
    /// No route with fewer fittings does without it.
    Needed,
    TooFlat,
    NoDuct,
    NotLevel,

    // The rest hold only a suggested fix.
    InTheWay,
    /// A clash with it that stays would get worse.
    Deeper,
    /// It is one of those to come clear of.
    Stays,
    Crowds,
    OutOfReach,
    Jumps,
    /// It would come out from under this slab or roof, or off its edge.
    Outside,
    Headroom,
    Doorway,
    Drain,
    Terminal,
    /// It carries a terminal that would leave it.
    Unseats,
    /// It is a terminal in a tiled ceiling, and would not move by whole tiles.
    OffGrid,
    /// It is a light, and would be out of level with the others.
    OffLevel,
    /// It would have more new fittings in one place than a fitter would put there.
    TooManyFittings,
    /// A pipe or conduit would leave the wall or floor that it is laid in.
    Unburies,
    /// It is a fitting with no joint.
    Loose,
    /// All that would change hangs on the rest of its service only across missing fittings.
    Adrift,
    /// Its only fixes are of a kind that the user has ruled out.
    NotAllowed,
}

impl Cause {
    /// Whether it is that the run would meet something, or come too near to it.
    pub fn is_contact(self) -> bool {
        matches!(self, Self::InTheWay | Self::Deeper | Self::Crowds)
    }
}

/// What stops a move from going further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub element: ElementId,
    pub cause: Cause,
}

impl Limit {
    /// In words, with the element called `name`.
    pub fn describe(&self, name: &str) -> String {
        match self.cause {
            Cause::Locked => format!("{name} is locked"),
            Cause::Equipment => format!("{name} is a terminal or equipment, which stays put unless selected"),
            Cause::TooShort => format!("{name} would get too short"),
            Cause::OverBent => format!("{name} cannot bend any further"),
            Cause::OffHost => format!("{name} would come off the end of its duct"),
            Cause::Loop => format!("the loop through {name} cannot close"),
            Cause::Unjoined => format!("{name} meets the run with no joint, and would be left behind"),
            Cause::OpenEnd => format!("{name} has an end with no sure joint, which stays where it is"),
            Cause::NoRoom => format!("{name} has no room for the fittings"),
            Cause::NoStock => format!("no stock fittings give {name} that shape"),
            Cause::Irreplaceable => format!("{name} lies on that stretch, and cannot be left out"),
            Cause::Outside => format!("it would go beyond the edge of {name}"),
            Cause::Needed => format!("the run cannot do without {name}"),
            Cause::NotLevel => format!("{name} is in a run with no level stretch"),
            Cause::TooFlat => format!("{name} would be too flat"),
            Cause::NoDuct => format!("{name} is no duct, so it keeps its section"),
            Cause::InTheWay => format!("{name} is in the way"),
            Cause::Deeper => format!("the clash with {name} would get worse"),
            Cause::Stays => format!("the run cannot come clear of {name}"),
            Cause::Crowds => format!("{name} would leave no installation gap"),
            Cause::OutOfReach => format!("{name} extends beyond the reach"),
            Cause::Jumps => format!("it would leave its space, through {name}"),
            Cause::Headroom => format!("{name} would hang too low for headroom"),
            Cause::Doorway => format!("it would stand in the doorway of {name}"),
            Cause::Drain => format!("{name} is a drain, which keeps its fall"),
            Cause::Terminal => format!("{name} is a terminal or plant, which a fix leaves where it is"),
            Cause::OffGrid => format!("{name} would be off the grid of its ceiling"),
            Cause::OffLevel => format!("{name} stays level with the other lights"),
            Cause::TooManyFittings => format!("{name} would need too many fittings in one place"),
            Cause::Unburies => format!("it would no longer be laid in {name}"),
            Cause::Unseats => format!("a terminal would come out of {name}"),
            Cause::Loose => format!("{name} is joined to nothing, so what it belongs to could not follow"),
            Cause::Adrift => format!("{name} reaches its service only across missing fittings"),
            Cause::NotAllowed => format!("{name} needs a kind of fix that is not allowed"),
        }
    }
}
