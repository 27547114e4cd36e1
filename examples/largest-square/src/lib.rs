//! The side of the largest square of `#` in a grid.

use gridfuzz::{Grid, Puzzle};

pub fn puzzle() -> Puzzle {
    Puzzle::new("largest-square", ".#", naive).rows(1..=40).cols(1..=70).engine("fast", fast)
}

/// Tries every square.
fn naive(grid: &Grid) -> usize {
    let is_full = |top, left, side| {
        (top..top + side).all(|row| (left..left + side).all(|col| grid[(row, col)] == b'#'))
    };
    let fits = |&side: &usize| {
        (0..=grid.rows() - side)
            .any(|top| (0..=grid.cols() - side).any(|left| is_full(top, left, side)))
    };
    (1..=grid.rows().min(grid.cols())).take_while(fits).count()
}

/// Each round keeps the cells at the corner of a 2×2 block of kept cells, a row at a time.
fn fast(grid: &Grid) -> usize {
    let pack = |row: &[u8]| row.iter().fold(0, |bits, &cell| bits << 1 | u128::from(cell == b'#'));
    let mut rows: Vec<u128> = grid.cells().chunks(grid.cols()).map(pack).collect();
    let mut side = 0;
    while rows.iter().any(|&bits| bits != 0) {
        rows = rows.windows(2).map(|pair| pair[0] & pair[1]).map(|bits| bits & bits >> 1).collect();
        side += 1;
    }
    side
}

#[test]
fn campaign() {
    gridfuzz::Campaign::new().seed(1).run(&puzzle()).unwrap().assert_agreement();
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn property(grid in puzzle().strategy()) {
        puzzle().assert_agreement(&grid);
    }
}
