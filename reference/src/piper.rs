/// The fewest safe zones: one for each group of cells that arrows join, whichever way they point.
pub fn piper(map: &[&[u8]]) -> usize {
    let (rows, cols) = (map.len(), map[0].len());
    let mut flooded = vec![vec![false; cols]; rows];
    let mut pending = Vec::new();
    let mut groups = 0;
    for row in 0..rows {
        for col in 0..cols {
            if !flooded[row][col] {
                groups += 1;
                pending.push((row, col));
            }
            while let Some((row, col)) = pending.pop() {
                if flooded[row][col] {
                    continue;
                }
                flooded[row][col] = true;
                let here = map[row][col];
                if row > 0 && (here == b'U' || map[row - 1][col] == b'D') {
                    pending.push((row - 1, col));
                }
                if row + 1 < rows && (here == b'D' || map[row + 1][col] == b'U') {
                    pending.push((row + 1, col));
                }
                if col > 0 && (here == b'L' || map[row][col - 1] == b'R') {
                    pending.push((row, col - 1));
                }
                if col + 1 < cols && (here == b'R' || map[row][col + 1] == b'L') {
                    pending.push((row, col + 1));
                }
            }
        }
    }
    groups
}
