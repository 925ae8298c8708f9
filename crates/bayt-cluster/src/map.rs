//! The texts on a plane, by classical multidimensional scaling.

use crate::matrix::Matrix;
use crate::random;

/// Axes that have not settled by then are so nearly equal that either will do.
const MAX_STEPS: usize = 200;

/// A place for each text, which keeps their distances as well as a plane can.
pub fn map(distances: &Matrix) -> Vec<[f64; 2]> {
    let first = axis(distances, None, 0.0);
    let axes = [&first, &axis(distances, Some(&first.1), 0.0)];
    let point = |text: usize| axes.map(|(value, vector)| value.max(0.0).sqrt() * vector[text]);
    (0..distances.n_rows()).map(point).collect()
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
            let points = map(&distances);
            for (a, b) in (0..n * n).map(|at| (at / n, at % n)) {
                assert!((apart(points[a], points[b]) - apart(plane[a], plane[b])).abs() < 1e-3);
            }
        }
    }
}
