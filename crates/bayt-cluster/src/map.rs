//! The texts on a plane, by classical multidimensional scaling.

use crate::matrix::Matrix;
use crate::random;

/// The texts in two dimensions, placed so as to keep their distances as well as a plane can.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Each member's place.
    pub points: Vec<[f64; 2]>,
    /// The share of all the variance that lies along each axis.
    pub shares: [f64; 2],
}

/// Axes that have not settled by then are so nearly equal that either will do.
const MAX_STEPS: usize = 200;

impl Map {
    pub(crate) fn new(distances: &Matrix) -> Self {
        let n = distances.n_rows();
        let squares = distances.column_means(|_, _, distance| distance * distance);
        let variance = squares.iter().sum::<f64>() / 2.0;
        let first = axis(distances, None, 0.0);
        let axes = [&first, &axis(distances, Some(&first.1), 0.0)];
        let point = |text: usize| axes.map(|(value, vector)| value.max(0.0).sqrt() * vector[text]);
        // Distances that no space could hold have negative variance along some axes.
        let whole = variance.max(axes[0].0 + axes[1].0).max(f64::MIN_POSITIVE);
        Self {
            points: (0..n).map(point).collect(),
            shares: axes.map(|axis| axis.0.max(0.0) / whole),
        }
    }
}

/// The greatest eigenvalue of −½ *J D*² *J*, where *J* centres, and its vector: by power iteration
/// with `shift` added to every eigenvalue, and at right angles to `other`.
fn axis(distances: &Matrix, other: Option<&[f64]>, shift: f64) -> (f64, Vec<f64>) {
    let n = distances.n_rows();
    let confine = |vector: &mut Vec<f64>| {
        let mean = vector.iter().sum::<f64>() / n as f64;
        vector.iter_mut().for_each(|x| *x -= mean);
        if let Some(other) = other {
            let along = dot(vector, other);
            vector.iter_mut().zip(other).for_each(|(x, y)| *x -= along * y);
        }
    };
    let seed = usize::from(other.is_some());
    let mut vector = Vec::from_iter((0..n).map(|at| (random([seed, at, n]) >> 40) as f64 / 1e7));
    confine(&mut vector);
    let mut value = 0.0;
    for _ in 0..MAX_STEPS {
        let length = dot(&vector, &vector).sqrt();
        if length < 1e-9 {
            return (0.0, vec![0.0; n]);
        }
        vector.iter_mut().for_each(|x| *x /= length);
        let mut next = distances.map_rows(|own, row| {
            let terms = row.iter().zip(&vector).map(|(&d, x)| f64::from(d).powi(2) * x);
            shift * vector[own] - terms.sum::<f64>() / 2.0
        });
        confine(&mut next);
        let last = std::mem::replace(&mut value, dot(&next, &vector));
        if (value - last).abs() <= 1e-9 * value.abs() {
            break;
        }
        vector = next;
    }
    // The iteration finds the eigenvalue that is furthest from 0, which may be the least.
    if value < 0.0 && shift == 0.0 {
        return axis(distances, other, -value);
    }
    let length = dot(&vector, &vector).sqrt().max(f64::MIN_POSITIVE);
    (value - shift, vector.into_iter().map(|x| x / length).collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_lie_on_a_plane_keep_their_distances() {
        let apart = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        let plane = [[0.0, 0.0], [9.0, 1.0], [4.0, 3.0], [-2.0, 1.0], [5.0, -2.0]];
        for n in 2..=plane.len() {
            let mut distances = Matrix::zeros(n, n);
            distances.update_rows(|a, row| {
                (0..n).for_each(|b| row[b] = apart(plane[a], plane[b]) as f32)
            });
            let Map { points, shares } = Map::new(&distances);
            assert!((shares[0] + shares[1] - 1.0).abs() < 1e-4 && shares[0] >= shares[1]);
            for (a, b) in (0..n * n).map(|at| (at / n, at % n)) {
                assert!((apart(points[a], points[b]) - apart(plane[a], plane[b])).abs() < 1e-3);
            }
        }
    }
}
