//! The table of weights, as it is stored and used.
//!
//! The body of the file is an [index](super::index) and then rows. Weights are whole multiples of [`UNIT`], so
//! sums are exact and the same under every instruction set. The top two bits of an index value say
//! what it is:
//!
//! | Tag | The rest of the value | The row |
//! |---|---|---|
//! | 0 | a label, then its 16-bit weight | none: the other labels' weights are 0 |
//! | 1 | half the row's offset | a step, a length, then that many (labels skipped, weight) |
//! | 2 | half the row's offset | a step, then every label's weight |
//!
//! In rows all of these are bytes, and a weight is signed and counts in steps.

mod read;
mod write;

pub(crate) use read::{BATCH, Layout, Rows, Sizes};
pub(crate) use write::{Part, Stored};

const UNIT: f32 = 1.0 / 1024.0;
/// The largest weight that every kind of row can hold.
pub(crate) const MAX_WEIGHT: f32 = 255.0 * 127.0 * UNIT;
const TAG_SHIFT: u32 = 30;
const SINGLE: u32 = 0;
const SPARSE: u32 = 1;
const DENSE: u32 = 2;
/// Dense rows are summed this many labels at a time. A shorter row is read with what follows it.
const LANES: usize = 16;

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::text::{Family, Key};

    fn table() -> impl Strategy<Value = (usize, Vec<Vec<(usize, f32)>>)> {
        prop_oneof![2..20_usize, 200..2000_usize].prop_flat_map(|n_labels| {
            let length =
                prop_oneof![1..4_usize, 1..400_usize].prop_map(move |n| n.min(n_labels / 2));
            let row = length.prop_flat_map(move |n| btree_map(0..n_labels, -8.0..8.0_f32, 0..=n));
            (Just(n_labels), vec(row.prop_map(Vec::from_iter), 1..12))
        })
    }

    #[test]
    fn the_largest_weights_do_not_overflow() {
        let (key, mut part) = (Key::new(0, 1 << 20), Part::default());
        part.push_all(key, 1, &mut [MAX_WEIGHT, 0.0, -MAX_WEIGHT]);
        let stored = Part::join(vec![part]).unwrap();
        let layout = Layout::new(stored.index.bytes.len(), 1, &[Family::Words(1)]);
        let (body, mut found, mut sums) = (stored.parts().concat(), Rows::default(), [0.0; 3]);
        layout.find(&body, &[key; 3 * BATCH], &mut found);
        layout.add(&body, &mut found, &mut sums);
        let all = f64::from(MAX_WEIGHT) * (3 * BATCH) as f64;
        assert_eq!(sums, [all, 0.0, -all]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn sums_agree_with_the_plain_weights((n_labels, rows) in table(), repeats in 1..100_usize) {
            let key = |feature: usize| Key::new(0, (feature as u64 + 1) * (1 << 60 | 1 << 20));
            let (mut parts, mut plain) = (Vec::new(), vec![0.0; n_labels]);
            for (feature, row) in rows.iter().enumerate() {
                parts.resize_with(feature / 3 + 1, Part::default);
                parts[feature / 3].push(key(feature), 7 << (feature * 5 % 13), row, n_labels);
                row.iter().for_each(|&(label, weight)| plain[label] += f64::from(weight));
            }
            let Stored { index, rows: stored, n_features, .. } = Part::join(parts).unwrap();
            let body = [index.bytes.to_vec(), stored.concat()];
            let layout = Layout::new(index.bytes.len(), n_features, &[Family::Words(1)]);

            // One key more than the table has.
            let keys = Vec::from_iter((0..=rows.len()).map(key)).repeat(repeats);
            let mut sums = vec![0.0; n_labels];
            let (body, mut found) = (body.concat(), Rows::default());
            let known = layout.find(&body, &keys, &mut found);
            layout.add(&body, &mut found, &mut sums);
            prop_assert_eq!(known, rows.len() * repeats);
            let mut singly = vec![0.0; n_labels];
            found.values.iter().for_each(|&value| layout.add_one(&body, value, &mut singly));
            prop_assert_eq!(&singly, &sums);
            let half_step = 8.0 / 127.0 / 2.0 + f64::from(UNIT);
            for (sum, plain) in sums.iter().zip(plain) {
                prop_assert!((sum / repeats as f64 - plain).abs() <= half_step * rows.len() as f64);
            }
        }
    }
}
