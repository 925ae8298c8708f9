//! From scores to probabilities, several labels at a time.

use multiversion::multiversion;

const LANES: usize = 8;

/// The place of the first of the highest scores.
#[inline]
pub(crate) fn best(scores: &[f64]) -> usize {
    if let [first, second] = scores { usize::from(second > first) } else { best_of_many(scores) }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn best_of_many(scores: &[f64]) -> usize {
    let top = highest(scores);
    // Where it lies is a matter of chance, so the search does not stop there.
    let places = scores.iter().zip(0..).map(|(&own, at)| if own == top { at } else { u32::MAX });
    Some(places.fold(u32::MAX, u32::min) as usize).filter(|&at| at < scores.len()).unwrap_or(0)
}

/// Adds `scale` times each value to its sum.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add_scaled(sums: &mut [f64], scale: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[inline(always)]
pub(super) fn highest(scores: &[f64]) -> f64 {
    in_lanes(scores, f64::NEG_INFINITY, |a, b| if b > a { b } else { a })
}

/// How far the highest is above the mean.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
pub(super) fn above_mean(values: &[f64]) -> f64 {
    highest(values) - in_lanes(values, 0.0, |sum, value| sum + value) / values.len() as f64
}

/// Folds in eight lanes, which do not wait for one another as a single one would for itself.
#[inline(always)]
fn in_lanes(values: &[f64], neutral: f64, join: impl Fn(f64, f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let lanes = blocks.iter().fold([neutral; 8], |lanes, block| {
        std::array::from_fn(|lane| join(lanes[lane], block[lane]))
    });
    lanes.iter().chain(rest).copied().fold(neutral, join)
}

/// The probability of each score.
pub(crate) fn probabilities(scores: &[f64]) -> Vec<f64> {
    let mut all = vec![0.0; scores.len()];
    let share = 1.0 / total_odds(scores, Some(&mut all));
    all.iter_mut().for_each(|odds| *odds *= share);
    all
}

/// The sum of each score's odds against the best, which are also written to `each`.
///
/// Subtracting the best first keeps long texts from underflowing, and the test for equality makes
/// labels that are all impossible a tie.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
pub(super) fn total_odds(scores: &[f64], mut each: Option<&mut [f64]>) -> f64 {
    let (top, mut sums, mut room) = (highest(scores), [0.0; LANES], [0.0; 8 * LANES]);
    for (number, block) in scores.chunks(room.len()).enumerate() {
        let odds = match &mut each {
            Some(each) => &mut each[number * room.len()..][..block.len()],
            None => &mut room[..block.len()],
        };
        for (odds, &score) in odds.iter_mut().zip(block) {
            *odds = exp(if score == top { 0.0 } else { score - top });
        }
        for lanes in odds.chunks(LANES) {
            sums.iter_mut().zip(lanes).for_each(|(sum, odds)| *sum += odds);
        }
    }
    sums.iter().sum()
}

/// eˣ for x ≤ 0, without the branches and calls that keep [`f64::exp`] out of vector registers.
/// It is 2ᵏ · eʳ, where r = x − k ln 2 is small enough for Taylor's series.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this leaves the nearest integer in a float's low bits.
    const ROUND: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, the first of which any k multiplies exactly.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    // The power of two is made this much too large, so that only the last product can underflow.
    const HEADROOM: u64 = 64;
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    // Processors are slow to underflow, and with many labels most scores would.
    let vanishes = x < -745.0;
    let x = if vanishes { 0.0 } else { x };
    let rounded = x * std::f64::consts::LOG2_E + ROUND;
    let k = rounded - ROUND;
    let r = x - k * LN_2[0] - k * LN_2[1];
    let series = TAYLOR.iter().rfold(0.0, |sum, term| sum * r + term);
    let power = f64::from_bits(rounded.to_bits().wrapping_add(1023 + HEADROOM) << 52);
    if vanishes { 0.0 } else { series * power * f64::from_bits((1023 - HEADROOM) << 52) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn it_is_the_plain_softmax(scores in prop::collection::vec(prop_oneof![
            -800.0..0.0, -5.0..5.0, Just(f64::NEG_INFINITY),
        ], 2..200)) {
            let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let odds = Vec::from_iter(
                scores.iter().map(|&score| if score == top { 1.0 } else { (score - top).exp() }),
            );
            let (total, found) = (odds.iter().sum::<f64>(), probabilities(&scores));
            for (found, odds) in found.iter().zip(odds) {
                prop_assert!((found - odds / total).abs() <= 1e-14 * found + 1e-322);
            }
            prop_assert_eq!(found[best(&scores)], 1.0 / total_odds(&scores, None));
        }
    }
}
