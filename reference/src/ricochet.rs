/// The fewest moves that leave the robot at rest on `G`, if any do.
pub fn ricochet(board: &[&[u8]]) -> Option<usize> {
    let (rows, cols) = (board.len(), board[0].len());
    let mut cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let start = cells.find(|&(row, col)| board[row][col] == b'R')?;

    let mut reached = vec![vec![false; cols]; rows];
    // Every place where the robot can be at rest after exactly `moves` moves and no fewer.
    let mut places = vec![start];
    let mut moves = 0;
    while !places.is_empty() {
        let mut next_places = Vec::new();
        for (row, col) in places {
            if board[row][col] == b'G' {
                return Some(moves);
            }
            for direction in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let (stop_row, stop_col) = slide(board, (row, col), direction);
                if !reached[stop_row][stop_col] {
                    reached[stop_row][stop_col] = true;
                    next_places.push((stop_row, stop_col));
                }
            }
        }
        places = next_places;
        moves += 1;
    }
    None
}

fn slide(board: &[&[u8]], mut at: (usize, usize), (down, right): (isize, isize)) -> (usize, usize) {
    loop {
        let (row, col) = (at.0.wrapping_add_signed(down), at.1.wrapping_add_signed(right));
        match board.get(row).and_then(|cells| cells.get(col)) {
            None | Some(b'D') => return at,
            Some(_) => at = (row, col),
        }
    }
}
