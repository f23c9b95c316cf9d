//! Gradient-boosted decision trees, as `bench/content/fit.py` writes them.
//!
//! The file is nodes of 8 bytes in little-endian order: the index of a measure, a distance, and a number. A measure
//! that is no greater than the number leads to the next node, and any other to the node at that distance. A leaf has no
//! measure, its number is its score, and its distance leads to the next tree.

static NODES: &[[u8; 8]] = include_bytes!("../trees.bin").as_chunks().0;
const LEAF: u16 = u16::MAX;

/// The chance, from 0 to 1, that a line with these measures is content.
pub fn chance(measures: &[f32]) -> f64 {
    1.0 / (1.0 + f64::from(-score(NODES, measures)).exp())
}

fn score(nodes: &[[u8; 8]], measures: &[f32]) -> f32 {
    let (mut at, mut score) = (0, 0.0);
    while let Some(&[a, b, c, d, number @ ..]) = nodes.get(at) {
        let (distance, number) = (u16::from_le_bytes([c, d]).into(), f32::from_le_bytes(number));
        at += match u16::from_le_bytes([a, b]) {
            LEAF => {
                score += number;
                distance
            }
            measure if measures[usize::from(measure)] <= number => 1,
            _ => distance,
        };
    }
    score
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tree_adds_the_leaf_that_the_measures_lead_to() {
        let node = |(measure, distance, number): (u16, u16, f32)| {
            [&measure.to_le_bytes()[..], &distance.to_le_bytes(), &number.to_le_bytes()].concat().try_into().unwrap()
        };
        let nodes = [(1, 2, 0.5), (LEAF, 2, 1.0), (LEAF, 1, 2.0), (LEAF, 1, 10.0)].map(node);
        assert_eq!([[9.0, 0.5], [0.0, 0.6]].map(|measures| score(&nodes, &measures)), [11.0, 12.0]);
    }
}
