//! Finding what hangs together.

/// Sets of the numbers below some count, each led by its lowest member.
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|member| self.leader(member));
        self.0[a.max(b)] = a.min(b);
    }
}
