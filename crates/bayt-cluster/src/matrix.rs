//! Dense matrices. Every sum is taken in a fixed order, whatever the threads and the processor.

use std::array::from_fn;

use multiversion::multiversion;
use rayon::prelude::*;

/// How many sums run side by side.
pub const LANES: usize = 8;
/// So many rows stay in the cache while the others stream past them.
const BAND: usize = 8;

#[derive(Clone, Debug)]
pub struct Matrix {
    values: Vec<f32>,
    width: usize,
}

/// What to add up over the columns of two rows.
#[derive(Clone, Copy)]
pub enum Pairing {
    Product,
    AbsoluteDifference,
}

impl Matrix {
    pub fn zeros(n_rows: usize, width: usize) -> Self {
        Self { values: vec![0.0; n_rows * width], width }
    }

    pub fn n_rows(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    /// Applies `f` to each row and its number.
    pub fn map_rows<T: Send>(&self, f: impl Fn(usize, &[f32]) -> T + Sync) -> Vec<T> {
        self.values.par_chunks(self.width).enumerate().map(|(at, row)| f(at, row)).collect()
    }

    pub fn update_rows(&mut self, update: impl Fn(usize, &mut [f32]) + Sync) {
        self.values.par_chunks_mut(self.width).enumerate().for_each(|(at, row)| update(at, row));
    }

    pub fn map(mut self, f: impl Fn(f32) -> f32 + Sync) -> Self {
        self.update_rows(|_, row| row.iter_mut().for_each(|value| *value = f(*value)));
        self
    }

    /// For each column, the mean of `f` of each value's row, its column and itself.
    pub fn column_means(&self, f: impl Fn(usize, usize, f64) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for (at, row) in self.values.chunks(self.width).enumerate() {
            for (column, (sum, &value)) in sums.iter_mut().zip(row).enumerate() {
                *sum += f(at, column, value.into());
            }
        }
        sums.into_iter().map(|sum| sum / self.n_rows() as f64).collect()
    }

    /// The square matrix that compares every two rows, which must be whole [`LANES`] wide.
    pub fn pairwise(&self, pairing: Pairing) -> Self {
        let n = self.n_rows();
        let mut square = Self::zeros(n, n);
        let bands = square.values.par_chunks_mut(BAND * n).enumerate();
        bands.for_each(|(band, sums)| fill_band(self, band * BAND, pairing, sums));
        for a in 0..n {
            (0..a).for_each(|b| square.values[b * n + a] = square.values[a * n + b]);
        }
        square
    }

    /// From distances to affinities: by how many deviations two texts are closer than each is to
    /// the rest, averaged over the two. Without this, a bland text is everyone's neighbour.
    /// Also gives the median of those deviations.
    pub fn standardized(&self) -> (Self, f64) {
        let n = self.n_rows();
        let spreads = self.map_rows(|own, row| {
            let others = || row[..own].iter().chain(&row[own + 1..]).copied().map(f64::from);
            let mean = others().sum::<f64>() / (n - 1) as f64;
            let variance = others().map(|d| (d - mean).powi(2)).sum::<f64>() / (n - 1) as f64;
            (mean, variance.sqrt())
        });
        let mut deviations = Vec::from_iter(spreads.iter().map(|spread| spread.1));
        let median = *deviations.select_nth_unstable_by(n / 2, f64::total_cmp).1;
        // Anything less is rounding.
        let scale = |deviation: f64| if deviation > 1e-6 { deviation.recip() as f32 } else { 0.0 };
        let spreads = Vec::from_iter(spreads.iter().map(|&(mean, own)| (mean as f32, scale(own))));
        let mut affinities = self.clone();
        affinities.update_rows(|own, row| {
            for (value, &other) in row.iter_mut().zip(&spreads) {
                let [a, b] = [spreads[own], other].map(|(mean, scale)| (mean - *value) * scale);
                *value = (a + b) / 2.0;
            }
            row[own] = 0.0;
        });
        (affinities, median)
    }
}

/// Compares the rows from `first` on with themselves and all before them.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn fill_band(rows: &Matrix, first: usize, pairing: Pairing, sums: &mut [f32]) {
    let n = rows.n_rows();
    let end = first + sums.len() / n;
    // A tile that overhangs repeats the last row.
    let row = |at: usize| rows.row(at.min(end - 1)).as_chunks().0;
    for b in (0..end).step_by(2) {
        for a in (first..end).step_by(4) {
            let (left, right) = (from_fn(|i| row(a + i)), from_fn(|j| row(b + j)));
            let tile = match pairing {
                Pairing::Product => tile(left, right, |x, y| x * y),
                Pairing::AbsoluteDifference => tile(left, right, |x, y| (x - y).abs()),
            };
            for (a, tile) in (a..end).zip(tile) {
                (b..end).zip(tile).for_each(|(b, sum)| sums[(a - first) * n + b] = sum);
            }
        }
    }
}

/// Four rows against two, whose sums all fit in registers.
#[inline(always)]
fn tile(
    left: [&[[f32; LANES]]; 4],
    right: [&[[f32; LANES]]; 2],
    term: impl Fn(f32, f32) -> f32,
) -> [[f32; 2]; 4] {
    let mut sums = [[[0.0; LANES]; 2]; 4];
    for at in 0..left[0].len() {
        for i in 0..4 {
            for j in 0..2 {
                let (x, y, sum) = (left[i][at], right[j][at], sums[i][j]);
                sums[i][j] = from_fn(|lane| sum[lane] + term(x[lane], y[lane]));
            }
        }
    }
    sums.map(|sums| sums.map(|lanes| lanes.iter().sum()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_agree_with_plain_sums_at_every_size() {
        for n in 1..20 {
            // Sums of small whole numbers are exact in any order.
            let values = (0..n * 3 * LANES).map(|at| (crate::random([n, at, 0]) % 9) as f32 - 4.0);
            let rows = Matrix { values: values.collect(), width: 3 * LANES };
            let [products, differences] =
                [Pairing::Product, Pairing::AbsoluteDifference].map(|by| rows.pairwise(by));
            for (a, b) in (0..n * n).map(|at| (at / n, at % n)) {
                let pairs = || rows.row(a).iter().zip(rows.row(b));
                assert_eq!(products.row(a)[b], pairs().map(|(x, y)| x * y).sum::<f32>());
                assert_eq!(differences.row(a)[b], pairs().map(|(x, y)| (x - y).abs()).sum::<f32>());
            }
        }
    }
}
