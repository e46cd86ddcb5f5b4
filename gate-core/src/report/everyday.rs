//! A finding as one would tell it to a client: no node names, no decimals.

use super::{Finding, Kind, Report};

impl Report {
    /// As in "The kettle hovers 6 mm above the worktop."
    pub fn in_everyday_words(&self, finding: &Finding) -> String {
        let thing = self.noun(&finding.object_key, &finding.object);
        let other =
            finding.other.as_ref().map(|name| self.noun(finding.other_key.as_deref().unwrap_or_default(), name));
        let other = match other {
            Some(other) if other == thing => format!("another {other}"),
            Some(other) => format!("the {other}"),
            None => "its surroundings".into(),
        };
        let (amount, excess) = (rounded(finding.measured_mm), rounded(finding.measured_mm - finding.limit_mm));
        let is_over = finding.measured_mm > finding.limit_mm;
        let [x, y, z] = [0, 1, 2].map(|axis| finding.points[0][axis] - finding.points[1][axis]);
        let is_upright = y * y > x * x + z * z;
        match finding.kind {
            Kind::Floating if is_upright && y > 0.0 => format!("The {thing} hovers {amount} above {other}."),
            Kind::Floating if is_upright => format!("The {thing} hangs in the air {amount} below {other}."),
            Kind::Floating => format!("The {thing} floats {amount} away from {other}."),
            Kind::DetachedPart => format!("A part of the {thing} is loose, with a gap of {amount}."),
            Kind::NotGrounded => format!("The {thing} does not stand firmly: it ends {amount} above {other}."),
            Kind::Intersection | Kind::TextileClash => format!("The {thing} goes {amount} into {other}."),
            Kind::Duplicate => format!("The {thing} is there twice, in the same place."),
            Kind::Unstable => format!("The {thing} would tip over."),
            Kind::Size => {
                let words = if is_upright { ["low", "high"] } else { ["small", "large"] };
                format!("The {thing} is {excess} too {}.", words[usize::from(is_over)])
            }
            Kind::MountHeight => {
                let subject = if thing == "door" { "door handle" } else { &thing };
                format!("The {subject} is mounted {excess} too {}.", if is_over { "high" } else { "low" })
            }
            Kind::Scale => format!("The {thing} is far too {}.", if is_over { "large" } else { "small" }),
            Kind::Alignment => format!("The {thing} is {amount} out of line with its neighbours."),
            Kind::Shell => "The walls and the ceiling do not close the room properly.".into(),
            Kind::OutsideRoom => format!("The {thing} is outside the room."),
            Kind::Walkway if finding.object_key.is_empty() => {
                "There is too little space to turn round in a wheelchair.".into()
            }
            Kind::Walkway => format!("The way between the {thing} and {other} is narrow: {amount}."),
            Kind::Clearance if finding.quantity.is_some() => format!("The {thing} stands before a window."),
            Kind::Clearance if finding.object_key.is_empty() => format!("A doorway has {excess} too little room."),
            Kind::Clearance => {
                format!("There is {excess} too {} room at the {thing}.", if is_over { "much" } else { "little" })
            }
            Kind::Swing if finding.other.is_none() => format!("The {thing} opens the wrong way."),
            Kind::Swing => format!("The {thing} hits {other} before it is fully open."),
            Kind::Relation if finding.other.is_none() => format!("The {thing} is not mounted as it should be."),
            Kind::Relation => format!("The {thing} is not placed as it should be at {other}."),
            Kind::Missing if finding.object_key.is_empty() => {
                format!("The {}.", finding.message.split(" (").next().unwrap_or_default())
            }
            Kind::Missing => format!("A part of the {thing} is missing."),
            Kind::Comfort if is_upright => {
                format!("The {thing} is {excess} {} than is usual.", if is_over { "higher" } else { "lower" })
            }
            Kind::Comfort => format!("The {thing} is {excess} off the usual distance."),
            Kind::FlatStandin => format!("The {thing} is only a flat picture."),
            Kind::MeshFault => format!("The surface of the {thing} may look wrong in pictures."),
            Kind::Spec if finding.object_key.is_empty() => "Something is not as the brief asks.".into(),
            Kind::Spec => format!("The {thing} is not as the brief asks."),
        }
    }

    /// Its name if that reads as a noun, as `floor_lamp.002` does, and otherwise its class.
    fn noun(&self, key: &str, name: &str) -> String {
        if key.is_empty() {
            return "room".into();
        }
        let listed = self.objects.binary_search_by(|object| object.key.as_str().cmp(key));
        let class = listed.ok().and_then(|index| self.objects[index].class.as_deref());
        let name = name.to_lowercase();
        let words: Vec<&str> = name
            .split(|letter: char| !letter.is_alphabetic())
            .filter(|word| word.len() > 1 && *word != "the")
            .collect();
        let is_shell = |class: &&str| ["wall", "floor", "ceiling"].contains(class);
        let is_generic = |word: &&str| ["cube", "cylinder", "sphere", "plane", "mesh", "node", "object"].contains(word);
        match class {
            Some(class) if is_shell(&class) || !(1..=2).contains(&words.len()) || words.iter().any(is_generic) => {
                class.replace('_', " ")
            }
            _ if words.is_empty() || words.iter().any(is_generic) => "object".into(),
            _ => words.join(" "),
        }
    }
}

fn rounded(millimetres: f64) -> String {
    match millimetres.abs() {
        length @ 1000.0.. => format!("{:.1} m", length / 1000.0),
        length @ 100.0.. => format!("{:.0} cm", length / 10.0),
        length => format!("{:.0} mm", length.max(1.0)),
    }
}
