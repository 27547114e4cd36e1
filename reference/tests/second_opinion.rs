//! The references against a second statement of each puzzle's rules, on every tiny grid.

use std::collections::BTreeMap;

use gridfuzz_reference::{light, piper, ricochet};

/// Calls `check` on every grid of up to `max_cells` cells that `legal` accepts, and counts them.
fn every_grid(
    alphabet: &[u8],
    max_cells: usize,
    legal: impl Fn(&[&[u8]]) -> bool,
    check: impl Fn(&[&[u8]]),
) -> usize {
    let mut count = 0;
    for rows in 1..=max_cells {
        for cols in 1..=max_cells / rows {
            let (base, cells) = (alphabet.len(), (rows * cols) as u32);
            for number in 0..base.pow(cells) {
                let cells: Vec<u8> =
                    (0..cells).map(|digit| alphabet[number / base.pow(digit) % base]).collect();
                let grid: Vec<&[u8]> = cells.chunks(cols).collect();
                if legal(&grid) {
                    check(&grid);
                    count += 1;
                }
            }
        }
    }
    count
}

/// Headings are complex numbers, and a cycle of length n is n states that come back after n steps.
fn light_by_periods(grid: &[&[u8]]) -> Vec<usize> {
    let (height, width) = (grid.len() as i32, grid[0].len() as i32);
    let step = |(x, y, dx, dy): (i32, i32, i32, i32)| {
        let (dx, dy) = match grid[y as usize][x as usize] {
            b'L' => (dy, -dx),
            b'R' => (-dy, dx),
            _ => (dx, dy),
        };
        ((x + dx).rem_euclid(width), (y + dy).rem_euclid(height), dx, dy)
    };
    let mut states_by_period = BTreeMap::new();
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        for start in [(x, y, 1, 0), (x, y, -1, 0), (x, y, 0, 1), (x, y, 0, -1)] {
            let later = std::iter::successors(Some(step(start)), |&state| Some(step(state)));
            let period = 1 + later.take_while(|&state| state != start).count();
            *states_by_period.entry(period).or_insert(0) += 1;
        }
    }
    states_by_period
        .into_iter()
        .flat_map(|(period, states)| vec![period; states / period])
        .collect()
}

/// A move is a pair of cells in line with floor between them and none beyond; Floyd-Warshall
/// chains the moves. Nothing slides.
fn ricochet_by_closure(board: &[&[u8]]) -> Option<usize> {
    let (cells, cols) = (board.concat(), board[0].len());
    let place = |cell: usize| ((cell / cols) as i32, (cell % cols) as i32);
    let floor = |row: i32, col: i32| {
        (0..cells.len()).any(|cell| place(cell) == (row, col) && cells[cell] != b'D')
    };
    let mut moves = vec![vec![None; cells.len()]; cells.len()];
    for (from, moves_from) in moves.iter_mut().enumerate() {
        for (to, moves) in moves_from.iter_mut().enumerate() {
            let ((row, col), (to_row, to_col)) = (place(from), place(to));
            let (down, right) = (to_row - row, to_col - col);
            let open = |k: i32| floor(row + k * down.signum(), col + k * right.signum());
            let length = down.abs() + right.abs();
            if (down == 0) != (right == 0) && (0..=length).all(open) && !open(length + 1) {
                *moves = Some(1);
            }
        }
    }
    for via in 0..cells.len() {
        for from in 0..cells.len() {
            for to in 0..cells.len() {
                let detour = moves[from][via].zip(moves[via][to]).map(|(a, b)| a + b);
                moves[from][to] = moves[from][to].into_iter().chain(detour).min();
            }
        }
    }
    let find = |symbol| cells.iter().position(|&cell| cell == symbol).unwrap();
    moves[find(b'R')][find(b'G')]
}

fn piper_next(map: &[&[u8]], cell: usize) -> Option<usize> {
    let (rows, cols) = (map.len(), map[0].len());
    match map[cell / cols][cell % cols] {
        b'U' => cell.checked_sub(cols),
        b'D' => (cell + cols < rows * cols).then_some(cell + cols),
        b'L' => (!cell.is_multiple_of(cols)).then(|| cell - 1),
        _ => (!(cell + 1).is_multiple_of(cols)).then_some(cell + 1),
    }
}

/// The smallest set of cells that every walk meets, found by trying every set.
fn piper_by_hitting_set(map: &[&[u8]]) -> usize {
    let cells = map.len() * map[0].len();
    let walk = |start| {
        let steps = std::iter::successors(Some(start), |&cell| piper_next(map, cell));
        steps.take(cells).fold(0u32, |met, cell| met | 1 << cell)
    };
    let walks: Vec<u32> = (0..cells).map(walk).collect();
    let safe = (0..1u32 << cells).filter(|zones| walks.iter().all(|walk| walk & zones != 0));
    safe.map(u32::count_ones).min().unwrap() as usize
}

#[test]
fn light_matches_the_periods_of_its_states() {
    let check = |grid: &[&[u8]]| assert_eq!(light(grid), light_by_periods(grid), "{grid:?}");
    assert_eq!(every_grid(b"SLR", 9, |_| true, check), 93_387);
}

#[test]
fn ricochet_matches_the_closure_of_its_moves() {
    let legal = |board: &[&[u8]]| {
        let cells = board.concat();
        b"RG".iter().all(|marker| cells.iter().filter(|&cell| cell == marker).count() == 1)
    };
    let check =
        |board: &[&[u8]]| assert_eq!(ricochet(board), ricochet_by_closure(board), "{board:?}");
    assert_eq!(every_grid(b".DRG", 9, legal, check), 47_084);
}

#[test]
fn piper_matches_the_smallest_set_that_every_walk_meets() {
    let legal =
        |map: &[&[u8]]| (0..map.len() * map[0].len()).all(|cell| piper_next(map, cell).is_some());
    let check = |map: &[&[u8]]| assert_eq!(piper(map), piper_by_hitting_set(map), "{map:?}");
    assert_eq!(every_grid(b"UDLR", 9, legal, check), 8_590);
}
