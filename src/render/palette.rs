//! The colours of graphs and charts. `static/base.css` defines those of the rest of the page.

use std::fmt;

use crate::protocol::{AgentStyle, Fill, MAX_DISTINCT_COLOURS};

const RAMP_STOP_COUNT: usize = 6;
/// The opacity of a cell that has nothing to show, in the colour of an edge.
const PLAIN_CELL_OPACITY: f32 = 0.22;
/// The opacity of a cell with another identifier than the smallest, which stands out against it.
const IDENTIFIER_CELL_OPACITY: f32 = 0.55;
/// The weights of red, green and blue in the luma of ITU-R BT.601.
const LUMA_WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// The red, green and blue channels of an sRGB colour. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Interpolates linearly, from `self` at `fraction` 0 to `other` at 1.
    pub(crate) fn mix(self, other: Self, fraction: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            (f32::from(self.0[channel]) * (1.0 - fraction) + f32::from(other.0[channel]) * fraction) as u8
        }))
    }

    /// Returns its brightness, from 0 to 255.
    fn compute_luma(self) -> f32 {
        self.0.into_iter().zip(LUMA_WEIGHTS).map(|(channel, weight)| f32::from(channel) * weight).sum()
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

const fn rgb(hex: u32) -> Colour {
    Colour([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8])
}

/// The colours of one theme.
#[derive(Debug, PartialEq, Eq)]
pub struct Palette {
    /// The background.
    pub background: Colour,
    /// Primary text and lines.
    pub foreground: Colour,
    /// Secondary text, and agents without a colour of their own.
    pub muted: Colour,
    /// Edges, axes and crashed agents.
    pub edge: Colour,
    /// The expected leader and its followers, and the main series of a chart.
    pub accent: Colour,
    /// The crown of a leader, and event markers.
    pub crown: Colour,
    /// Viruses, false identifiers, low timers and ended terms.
    pub warning: Colour,
    /// Shields, and the marker of convergence.
    pub shield: Colour,
    /// A quiet categorical scale, for the other identifiers and for further series of an experiment's chart.
    pub categorical: [Colour; 13],
    /// Distinct colours, for the values of a variable with few values and for the plots of a protocol.
    pub values: [Colour; MAX_DISTINCT_COLOURS],
    /// Evenly spaced stops of the sequential scale of a space-time diagram, from the lowest level to the highest.
    level_stops: [Colour; RAMP_STOP_COUNT],
    /// The same for the levels of a virus.
    virus_stops: [Colour; RAMP_STOP_COUNT],
}

/// The light theme, which exported figures also use.
pub const LIGHT: Palette = Palette {
    background: rgb(0xffffff),
    foreground: rgb(0x1d232b),
    muted: rgb(0x626b77),
    edge: rgb(0xb4bac3),
    accent: rgb(0x2456d0),
    crown: rgb(0xd99a06),
    warning: rgb(0xcf3f1b),
    shield: rgb(0x0c8f7d),
    categorical: [
        rgb(0x4f7f52),
        rgb(0x8a5fa0),
        rgb(0xa85c6e),
        rgb(0x2f8089),
        rgb(0x8a7a1e),
        rgb(0x9a6233),
        rgb(0x5f6b7d),
        rgb(0xb0509a),
        rgb(0x3d8a70),
        rgb(0x6f5a48),
        rgb(0x6a8a2a),
        rgb(0x5d4f9e),
        rgb(0x8c3f45),
    ],
    values: [
        rgb(0x3566d6),
        rgb(0xee8a2b),
        rgb(0x3f9f5f),
        rgb(0xd6455d),
        rgb(0x9463d1),
        rgb(0x3dbdd1),
        rgb(0xdcc12c),
        rgb(0xf09ac9),
        rgb(0x8f5b34),
        rgb(0xa3cc52),
        rgb(0x1f2d63),
        rgb(0x949aa3),
        rgb(0x12604f),
        rgb(0x86205f),
    ],
    level_stops: [rgb(0xfbf3c4), rgb(0xb5e0a8), rgb(0x4fbcb8), rgb(0x2585bd), rgb(0x25479e), rgb(0x141c52)],
    virus_stops: [rgb(0xfbdf9a), rgb(0xf8b65e), rgb(0xf0853a), rgb(0xd9502a), rgb(0xa82a2c), rgb(0x68142e)],
};

/// The dark theme.
pub const DARK: Palette = Palette {
    background: rgb(0x14171c),
    foreground: rgb(0xe7e9ed),
    muted: rgb(0x9aa3af),
    edge: rgb(0x4c5460),
    accent: rgb(0x7ba3ff),
    crown: rgb(0xf2bf42),
    warning: rgb(0xff8360),
    shield: rgb(0x45d3bd),
    categorical: [
        rgb(0x8fbf8f),
        rgb(0xbf9ad6),
        rgb(0xdd94a5),
        rgb(0x66c0ca),
        rgb(0xcfc062),
        rgb(0xd9a06a),
        rgb(0xa3b0c4),
        rgb(0xe590d0),
        rgb(0x74cbae),
        rgb(0xbba48f),
        rgb(0xaacb6a),
        rgb(0xa398e6),
        rgb(0xd48085),
    ],
    values: [
        rgb(0x6494ff),
        rgb(0xffa04d),
        rgb(0x4fbf78),
        rgb(0xf2607a),
        rgb(0xb88cf5),
        rgb(0x5fdcee),
        rgb(0xf0d94a),
        rgb(0xffb3de),
        rgb(0xa8733f),
        rgb(0xb8e67c),
        rgb(0xe4e9ff),
        rgb(0x8c939d),
        rgb(0x16867a),
        rgb(0xbf3a9a),
    ],
    level_stops: [rgb(0x1b2150), rgb(0x27499c), rgb(0x2a88bd), rgb(0x52bfb7), rgb(0xb5e0a8), rgb(0xfbf3c4)],
    virus_stops: [rgb(0x6b1f38), rgb(0xa82f30), rgb(0xd9542c), rgb(0xf0853a), rgb(0xf8b65e), rgb(0xfde7ad)],
};

impl Palette {
    /// Returns the colour of an agent with `style`, at full opacity.
    #[inline]
    pub(super) fn get_agent_colour(&self, style: AgentStyle) -> Colour {
        match style.fill {
            Fill::Plain => self.muted,
            Fill::Crashed => self.edge,
            Fill::Accent => self.accent,
            Fill::Shade(_) if style.is_leader => self.accent,
            // Quantised to 16 shades, because each colour is a separate path.
            Fill::Shade(level) => self.muted.mix(self.accent, f32::from(level / 16) / 15.0),
            Fill::Category(category) => {
                self.categorical[usize::from(category.wrapping_sub(1)) % self.categorical.len()]
            }
            Fill::Value(offset) => self.values[usize::from(offset)],
            Fill::FalseId | Fill::Virus(_) => self.warning,
        }
    }

    /// Returns the colour of an agent with `fill` that is not a leader, at full opacity.
    fn get_fill_colour(&self, fill: Fill) -> Colour {
        self.get_agent_colour(AgentStyle { fill, ..AgentStyle::default() })
    }

    /// Returns the colour of a plot's series, which is that of the agents with its `fill` if it has one.
    pub(crate) fn get_series_colour(&self, fill: Option<Fill>) -> Colour {
        fill.map_or(self.foreground, |fill| self.get_fill_colour(fill))
    }

    /// Returns the colour of a cell of a space-time diagram.
    pub(crate) fn get_cell_colour(&self, fill: Fill) -> Colour {
        match fill {
            Fill::Plain => self.tint(self.edge, PLAIN_CELL_OPACITY),
            Fill::Category(_) => self.tint(self.get_fill_colour(fill), IDENTIFIER_CELL_OPACITY),
            Fill::Shade(level) => interpolate_stops(&self.level_stops, level),
            Fill::Virus(level) => interpolate_stops(&self.virus_stops, level),
            _ => self.get_fill_colour(fill),
        }
    }

    /// Returns the foreground or the background, whichever contrasts more with `colour`.
    pub(super) fn choose_text_colour(&self, colour: Colour) -> Colour {
        let compute_contrast = |text: Colour| (text.compute_luma() - colour.compute_luma()).abs();
        if compute_contrast(self.foreground) > compute_contrast(self.background) {
            self.foreground
        } else {
            self.background
        }
    }

    /// Returns `colour` composited over the background with `opacity`, between 0 and 1.
    pub(crate) fn tint(&self, colour: Colour, opacity: f32) -> Colour {
        self.background.mix(colour, opacity)
    }
}

/// Returns the colour at `level` of a scale that runs through `stops` from level 0 to level 255.
fn interpolate_stops(stops: &[Colour; RAMP_STOP_COUNT], level: u8) -> Colour {
    let position = f32::from(level) * (RAMP_STOP_COUNT - 1) as f32 / f32::from(u8::MAX);
    let index = (position as usize).min(RAMP_STOP_COUNT - 2);
    stops[index].mix(stops[index + 1], position - index as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_colours_differ_from_each_other_and_from_the_background() {
        for palette in [&LIGHT, &DARK] {
            let colours = [&palette.values[..], &[palette.background]].concat();
            for (index, first) in colours.iter().enumerate() {
                for second in &colours[..index] {
                    let differences = first.0.iter().zip(second.0).map(|(&a, b)| f32::from(a.abs_diff(b)));
                    let distance = differences.map(|difference| difference * difference).sum::<f32>().sqrt();
                    assert!(distance > 50.0, "{first} and {second} are {distance} apart");
                }
            }
        }
    }

    #[test]
    fn brightness_of_a_scale_is_monotonic() {
        for stops in [LIGHT.level_stops, LIGHT.virus_stops] {
            assert!(stops.is_sorted_by_key(|stop| -stop.compute_luma()));
        }
        for stops in [DARK.level_stops, DARK.virus_stops] {
            assert!(stops.is_sorted_by_key(|stop| stop.compute_luma()));
        }
    }
}
