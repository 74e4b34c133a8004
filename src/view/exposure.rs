//! How bright each density is from afar.

use crate::world::Blocks;

#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    pub scale: Scale,
    /// The brightness that any life at all is given, so that a lone glider shows.
    pub lift: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The square root of the density, in every picture alike.
    Fixed,
    /// From the lowest live share that is common in this picture to the highest.
    Stretched { low: f32, high: f32 },
}

impl Exposure {
    /// From the sums that `shaders/view/picture.wgsl` makes.
    pub fn from_totals(totals: &[u32], blocks: Blocks, stretches: bool) -> Self {
        let [inhabited, sum, squares_low, squares_high] = [0, 2, 4, 6]
            .map(|at| f64::from(totals[at]) + f64::from(totals[at + 1]) * 2f64.powi(32));
        let crowding = inhabited / blocks.count.area() as f64;
        let lift = (0.45 * (1.0 - crowding).powi(2) + 0.45 * (1.0 - crowding).powi(200)) as f32;
        if !stretches || inhabited == 0.0 {
            return Self { scale: Scale::Fixed, lift };
        }
        let mean = sum / inhabited;
        let spread = 3.0
            * ((squares_low + 65536.0 * squares_high) / inhabited - mean * mean).max(0.0).sqrt();
        // Black may only be raised where there is no empty space to compare with.
        let low = crowding.powi(4) * (mean - spread).clamp(0.0, 0.9 * mean);
        let (low, high) = ((low / 65535.0) as f32, ((mean + spread) / 65535.0).min(1.0) as f32);
        Self { scale: Scale::Stretched { low, high }, lift }
    }
}
