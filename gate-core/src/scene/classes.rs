//! The rules' classes, with what each inherits worked out.

use crate::rules::{Mount, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(usize);

struct Entry {
    name: String,
    /// Itself, then its broader classes, nearest first.
    lineage: Vec<ClassId>,
    parts: Vec<ClassId>,
    mount: Option<Mount>,
    longest_side: Option<[f64; 2]>,
    room: Option<String>,
    faces_lengthwise: bool,
}

/// In the order of their names.
pub struct Classes(Vec<Entry>);

impl Classes {
    pub fn new(rules: &Rules) -> Self {
        let classes: Vec<_> = rules.classes.iter().collect();
        let find = |name: &String| classes.binary_search_by_key(&name, |&(name, _)| name).ok().map(ClassId);
        let entry = |index: usize| {
            let mut lineage = vec![ClassId(index)];
            let mut next = 0;
            while let Some(&ClassId(known)) = lineage.get(next) {
                for broader in classes[known].1.is.iter().filter_map(find) {
                    if !lineage.contains(&broader) {
                        lineage.push(broader);
                    }
                }
                next += 1;
            }
            let inherited = || lineage.iter().map(|class| classes[class.0].1);
            Entry {
                name: classes[index].0.clone(),
                parts: inherited().flat_map(|class| &class.parts).filter_map(find).collect(),
                mount: inherited().find_map(|class| class.mount),
                faces_lengthwise: inherited().find_map(|class| class.faces_lengthwise).unwrap_or(false),
                room: inherited().find_map(|class| class.room.clone()),
                longest_side: inherited().find_map(|class| class.longest_side_mm).map(|mm| mm.map(|mm| mm / 1000.0)),
                lineage,
            }
        };
        Self((0..classes.len()).map(entry).collect())
    }

    pub fn find(&self, name: &str) -> Option<ClassId> {
        self.0.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(ClassId)
    }

    pub fn name(&self, class: ClassId) -> &str {
        &self.0[class.0].name
    }

    pub fn is(&self, class: Option<ClassId>, broader: &str) -> bool {
        broader == "any" || class.is_some_and(|class| self.0[class.0].lineage.iter().any(|&c| self.name(c) == broader))
    }

    pub fn has_part(&self, whole: ClassId, part: ClassId) -> bool {
        self.0[whole.0].parts.contains(&part)
    }

    pub fn mount(&self, class: ClassId) -> Option<Mount> {
        self.0[class.0].mount
    }

    pub fn room(&self, class: ClassId) -> Option<&str> {
        self.0[class.0].room.as_deref()
    }

    pub fn faces_lengthwise(&self, class: ClassId) -> bool {
        self.0[class.0].faces_lengthwise
    }

    /// In metres.
    pub fn longest_side(&self, class: ClassId) -> Option<[f64; 2]> {
        self.0[class.0].longest_side
    }

    /// Whether something of this class can be that long, give or take a factor of `slack`.
    pub fn fits(&self, class: ClassId, longest_side: f64, slack: f64) -> bool {
        self.longest_side(class).is_none_or(|[least, most]| (least / slack..=most * slack).contains(&longest_side))
    }
}
