//! Disjoint sets of indices. A set's root is its lowest member, so results never depend on the order of joining.

pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        loop {
            let parent = self.0[member] as usize;
            let grandparent = self.0[parent];
            if grandparent as usize == parent {
                return parent;
            }
            self.0[member] = grandparent;
            member = grandparent as usize;
        }
    }

    /// Returns the root of the joined set.
    pub fn join(&mut self, a: usize, b: usize) -> usize {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a.min(b)
    }

    #[inline]
    pub fn join_three(&mut self, a: usize, b: usize, c: usize) {
        // Neighbouring triangles mostly find their corners joined already.
        if self.0[a] == self.0[b] && self.0[b] == self.0[c] {
            return;
        }
        let roots = [self.root(a), self.root(b), self.root(c)];
        let lowest = roots[0].min(roots[1]).min(roots[2]) as u32;
        [roots[0], roots[1], roots[2], a, b, c].into_iter().for_each(|member| self.0[member] = lowest);
    }

    /// The members of each set in rising order, and the sets in the order of their first members.
    pub fn groups(mut self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of = vec![0; self.0.len()];
        for member in 0..self.0.len() {
            let root = self.root(member);
            if root == member {
                group_of[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[group_of[root]].push(member);
        }
        groups
    }
}
