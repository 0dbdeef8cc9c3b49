//! The size of a particle system, which grows while its results are too widely spread.

/// A number of particles, with the rule by which it grows.
#[derive(Clone, Copy, Debug)]
pub(super) struct ParticleCount {
    pub current: usize,
    /// The factor of one growth.
    pub growth_factor: usize,
    /// It does not grow beyond this.
    pub max: usize,
}

impl ParticleCount {
    /// Multiplies the count by its factor, unless that exceeds the maximum. Returns whether it has grown.
    pub fn try_grow(&mut self) -> bool {
        let grown = self.current * self.growth_factor;
        let can_grow = grown <= self.max;
        if can_grow {
            self.current = grown;
        }
        can_grow
    }
}
