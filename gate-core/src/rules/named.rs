//! The rules that have a name, a source and a severity: on sizes, and on the room in use.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Rules;
use crate::report::{Kind, Severity};

/// The source of what a project has written or changed.
pub(super) const OWN_SOURCE: &str = "roomgate.toml";

/// What every named rule says.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub section: &'static str,
    pub name: &'a str,
    pub classes: &'a [String],
    pub except: &'a [String],
    pub rooms: &'a [String],
    pub except_rooms: &'a [String],
    pub severity: Severity,
    pub source: &'a str,
}

impl Scope<'_> {
    /// As `roomgate.toml` addresses it.
    pub fn path(&self) -> String {
        format!("{}.{}", self.section, self.name)
    }
}

/// Serde cannot refuse unknown keys beside a flattened struct, so the shared ones are spelt out in each.
macro_rules! rule {
    ($(#[$about:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The classes that it applies to.
            #[serde(default)]
            pub classes: Vec<String>,
            /// Classes that it does not apply to.
            #[serde(default)]
            pub except: Vec<String>,
            /// Only in rooms of these kinds or names.
            #[serde(default)]
            pub rooms: Vec<String>,
            /// Not in rooms of these kinds or names.
            #[serde(default)]
            pub except_rooms: Vec<String>,
            /// Without it, a warning.
            pub severity: Option<Severity>,
            /// Where its values come from.
            pub source: Option<String>,
            $($fields)*
        }

        impl $name {
            fn scope<'a>(&'a self, section: &'static str, name: &'a str) -> Scope<'a> {
                let Self { classes, except, rooms, except_rooms, .. } = self;
                let (severity, source) = (self.severity.unwrap_or(Severity::Warning), self.source.as_deref().unwrap_or(OWN_SOURCE));
                Scope { section, name, classes, except, rooms, except_rooms, severity, source }
            }
        }
    };
}

macro_rules! sections {
    ($($section:ident: $rule:ty),*) => {
        pub(super) const SECTIONS: &[&str] = &[$(stringify!($section)),*];

        impl Rules {
            $(pub fn $section(&self) -> impl Iterator<Item = (Scope<'_>, &$rule)> + Clone {
                self.$section.iter().map(|(name, rule)| (rule.scope(stringify!($section), name), rule))
            })*

            pub fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
                std::iter::empty()$(.chain(self.$section().map(|(scope, _)| scope)))*
            }

            pub(super) fn retain_named(&mut self, keep: impl Fn(&str, &str) -> bool) {
                $(self.$section.retain(|name, _| keep(stringify!($section), name));)*
            }
        }
    };
}

sections!(
    sizes: SizeRule, comfort: SizeRule, walkways: WalkwayRule, turning: TurningRule, clearances: ClearanceRule,
    openings: OpeningRule, swings: SwingRule, relations: RelationRule, missing: MissingRule, faults: FaultRule
);

/// Acceptable lengths, in metres.
pub struct Ranges(pub Vec<[f64; 2]>);

impl Ranges {
    pub fn new(ranges_mm: &[[f64; 2]], least_mm: Option<f64>) -> Self {
        let all = least_mm.map_or_else(|| ranges_mm.to_vec(), |least| vec![[least, f64::INFINITY]]);
        Self(all.into_iter().map(|range| range.map(|mm| mm / 1000.0)).collect())
    }

    /// The acceptable length that is nearest to `measured`.
    pub fn nearest(&self, measured: f64) -> f64 {
        let limits = self.0.iter().map(|&[least, most]| measured.max(least).min(most));
        limits.min_by(|a, b| (a - measured).abs().total_cmp(&(b - measured).abs())).unwrap_or(measured)
    }
}

/// As in "420 to 490 mm".
impl std::fmt::Display for Ranges {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = |range: &[f64; 2]| match range.map(|metres| (metres * 1e5).round() / 100.0) {
            [least, f64::INFINITY] => format!("at least {least}"),
            [0.0, most] => format!("at most {most}"),
            [least, most] => format!("{least} to {most}"),
        };
        write!(out, "{} mm", self.0.iter().map(words).collect::<Vec<_>>().join(" or "))
    }
}

rule! {
    /// The range of a dimension.
    SizeRule {
        pub measure: Measure,
        /// The acceptable values, as one or more `[least, greatest]`.
        #[serde(default)]
        pub ranges_mm: Vec<[f64; 2]>,
        /// In the place of `ranges_mm`, where there is no greatest.
        pub least_mm: Option<f64>,
    }
}

impl SizeRule {
    /// Whether it can be measured only when the rooms and fronts are known.
    pub fn needs_layout(&self) -> bool {
        let is_plain = matches!(
            self.measure,
            Measure::Height | Measure::Width | Measure::Depth | Measure::SurfaceHeight | Measure::MountHeight
        );
        !(is_plain && self.rooms.is_empty() && self.except_rooms.is_empty())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Height,
    /// The longer side in plan.
    Width,
    /// The shorter side in plan.
    Depth,
    /// The height of the main level surface: a seat, a table top.
    SurfaceHeight,
    /// The height of its middle above the floor; gives `mount_height` findings.
    MountHeight,
    /// The height of its front edge above the floor: a basin's rim, a WC's seat.
    RimHeight,
    /// The free height under its front.
    KneeHeight,
    /// The free depth under it, 300 mm above the floor.
    KneeDepth,
    /// How far its face is sunk in the middle, as a Schuko socket's is.
    RecessDepth,
}

rule! {
    /// The width of the route from the entrance to things of these classes.
    WalkwayRule {
        pub width_mm: f64,
        pub narrowing: Option<Narrowing>,
    }
}

/// A short stretch where a route may be narrower.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Narrowing {
    pub width_mm: f64,
    pub length_mm: f64,
    /// The least distance between two of them.
    pub apart_mm: f64,
}

rule! {
    /// A free space that each room must have somewhere.
    TurningRule {
        /// Any one of them will do.
        pub shapes: Vec<TurningShape>,
        pub size_mm: f64,
        /// The width of a T's arms and stem.
        pub arm_mm: Option<f64>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurningShape {
    Square,
    Circle,
    T,
}

rule! {
    /// A free zone at one side of an object.
    ClearanceRule {
        #[serde(default)]
        pub side: Side,
        #[serde(default)]
        pub from: Datum,
        /// How far the zone reaches away from the object.
        pub depth_mm: f64,
        /// The greatest distance to the nearest thing on that side.
        pub most_mm: Option<f64>,
        /// Without it, the object's own.
        pub width_mm: Option<f64>,
        /// Classes that may stand in the zone.
        #[serde(default)]
        pub ignore: Vec<String>,
        /// Only for objects that are wider than this.
        #[serde(default)]
        pub wider_than_mm: f64,
        /// A zone at the side begins this far from the object's back.
        #[serde(default)]
        pub skip_back_mm: f64,
        /// One object of the scene that has the zone satisfies the rule.
        #[serde(default)]
        pub one_is_enough: bool,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    Front,
    Back,
    /// Left or right, whichever has more room.
    OneSide,
    BothSides,
}

/// Where a zone's depth is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Datum {
    #[default]
    Edge,
    Centre,
    /// The object's opposite side, so that the zone holds it.
    Back,
    /// The edge of the table that it stands at. Without one the rule does not apply.
    Table,
}

rule! {
    /// A measure of a doorway or window.
    OpeningRule {
        pub measure: OpeningMeasure,
        pub least_mm: Option<f64>,
        pub most_mm: Option<f64>,
        /// For `approach`: the width of the zone.
        pub width_mm: Option<f64>,
        /// For `covered`.
        pub most_share: Option<f64>,
        /// Only in a wall that is thicker than this.
        pub deeper_than_mm: Option<f64>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OpeningMeasure {
    /// Between the frame and the leaf when it stands open at a right angle.
    ClearWidth,
    ClearHeight,
    Threshold,
    /// From the handle to the next thing along the wall, on the side that the door opens to.
    BesideHandle,
    /// The same from the leaf's edge.
    BesideLatch,
    /// The free depth on the side that the door opens to.
    Approach,
    /// The share that furniture hides.
    Covered,
}

rule! {
    /// How far doors, windows, cabinet fronts and drawers must open.
    SwingRule {
        pub degrees: Option<f64>,
        /// For a window: how far it must also tilt.
        pub tilt_degrees: Option<f64>,
        /// A door must open out of the rule's `rooms`.
        #[serde(default)]
        pub outward: bool,
        /// Only things of these classes count, and so do their doors as they open.
        #[serde(default)]
        pub clear_of: Vec<String>,
    }
}

rule! {
    /// How a thing stands to another. `classes` and `of` may also hold words for parts, such as `bracket`.
    RelationRule {
        pub is: Relation,
        /// The classes of the other thing.
        #[serde(default)]
        pub of: Vec<String>,
        /// Classes that do not count as the other thing.
        #[serde(default)]
        pub except_of: Vec<String>,
        /// The rule applies only where one is this near. Without it, the room must have one.
        pub within_mm: Option<f64>,
        /// The acceptable distances, as one or more `[least, greatest]`.
        #[serde(default)]
        pub ranges_mm: Vec<[f64; 2]>,
        /// In the place of `ranges_mm`, where there is no greatest.
        pub least_mm: Option<f64>,
        /// For `facing` and `level`: how far it may be turned.
        pub degrees: Option<f64>,
        /// Of its findings: `relation`, `comfort`, `clearance` or `missing`.
        pub kind: Option<Kind>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    On,
    NotOn,
    /// With `ranges_mm` for the gap between them.
    Above,
    Below,
    /// Its spout, or whatever reaches out from its foot, is over the other.
    Over,
    /// Within 300 mm, or `ranges_mm`.
    Beside,
    /// Within 50 mm, or `ranges_mm`.
    Against,
    /// The gap in plan is in `ranges_mm`.
    Apart,
    /// The distance in plan between their middles is in `ranges_mm`.
    Spaced,
    /// The distance in plan from its middle to the other's edge is in `ranges_mm`.
    CentredFrom,
    /// Its middle is over or in line with the other's.
    Centred,
    InFrontOf,
    Behind,
    /// As seen by someone who faces the other's front.
    LeftOf,
    RightOf,
    Facing,
    /// At the end of the door that is not hinged.
    OnLockSide,
    /// The way round it and one of each of the two classes in `of` is in `ranges_mm`.
    InTriangle,
    /// Not turned in the plane of its wall.
    Level,
    /// It is not an empty frame.
    Filled,
    /// The distance along its wall to the nearest corner is in `ranges_mm`.
    FromCorner,
}

impl Relation {
    pub fn needs_other(self) -> bool {
        !matches!(self, Self::Level | Self::Filled | Self::FromCorner)
    }

    pub fn needs_range(self) -> bool {
        matches!(self, Self::Apart | Self::Spaced | Self::CentredFrom | Self::InTriangle | Self::FromCorner)
    }
}

rule! {
    /// What each of these `rooms`, or each object of these `classes`, must have.
    MissingRule {
        /// Classes or words for parts. Any one of them will do.
        pub needs: Vec<String>,
    }
}

rule! {
    /// A check that has no values to set.
    FaultRule {}
}

/// Which things are in a walker's way.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Movement {
    /// What is lower than this is stepped on or over.
    pub step_mm: f64,
    /// A wall cabinet or lamp that begins this high is passed under.
    pub overhead_mm: f64,
    /// Nothing above this is in the way.
    pub headroom_mm: f64,
}
