/// The lengths of the beam's cycles, ascending.
pub fn light(grid: &[&[u8]]) -> Vec<usize> {
    let (rows, cols) = (grid.len(), grid[0].len());
    let mut travelled = vec![vec![[false; 4]; cols]; rows];
    let mut lengths = Vec::new();
    for row in 0..rows {
        for col in 0..cols {
            for heading in [North, East, South, West] {
                let mut beam = Beam { row, col, heading };
                let mut length = 0;
                while !travelled[beam.row][beam.col][beam.heading as usize] {
                    travelled[beam.row][beam.col][beam.heading as usize] = true;
                    beam = step(grid, beam);
                    length += 1;
                }
                if length > 0 {
                    lengths.push(length);
                }
            }
        }
    }
    lengths.sort();
    lengths
}

#[derive(Clone, Copy)]
enum Heading {
    North,
    East,
    South,
    West,
}
use Heading::*;

/// A beam about to enter a cell.
struct Beam {
    row: usize,
    col: usize,
    heading: Heading,
}

fn step(grid: &[&[u8]], Beam { row, col, heading }: Beam) -> Beam {
    let (rows, cols) = (grid.len(), grid[0].len());
    let heading = match (grid[row][col], heading) {
        (b'L', East) | (b'R', West) => North,
        (b'L', South) | (b'R', North) => East,
        (b'L', West) | (b'R', East) => South,
        (b'L', North) | (b'R', South) => West,
        _ => heading,
    };
    match heading {
        North => Beam { row: (row + rows - 1) % rows, col, heading },
        East => Beam { row, col: (col + 1) % cols, heading },
        South => Beam { row: (row + 1) % rows, col, heading },
        West => Beam { row, col: (col + cols - 1) % cols, heading },
    }
}
