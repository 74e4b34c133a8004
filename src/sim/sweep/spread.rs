//! The mean and the spread of a stream of numbers, by Welford's method.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    count: u64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Spread {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let distance = value - self.mean;
        self.mean += distance / self.count as f64;
        self.squares += distance * (value - self.mean);
    }

    pub fn count(self) -> u64 {
        self.count
    }

    /// The mean of no numbers is 0.
    pub fn mean(self) -> f64 {
        self.mean
    }

    /// The sample's standard deviation, which is 0 for fewer than two numbers.
    pub fn deviation(self) -> f64 {
        if self.count < 2 { 0.0 } else { (self.squares / (self.count - 1) as f64).sqrt() }
    }
}
