//! What coverage does for a campaign. These engines count their own branches, as the compiler's
//! counters do under `cargo gridfuzz check`.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use gridfuzz::{Campaign, Grid, Puzzle, Verdict};
use gridfuzz_core::exec::Coverage;
use gridfuzz_core::puzzle::AnyPuzzle;

/// Each worker is a process of its own, so the tests do not share these.
static COUNTERS: [AtomicU64; 3] = [const { AtomicU64::new(0) }; 3];

struct Counted(&'static [i128]);

impl Coverage for Counted {
    fn counters(&self) -> &'static [AtomicU64] {
        &COUNTERS
    }

    fn unreached(&self, totals: &[u64]) -> Vec<(String, Vec<u32>)> {
        let lines = (1..).zip(totals).filter(|(_, total)| **total == 0).map(|(line, _)| line);
        vec![("fast.rs".into(), lines.collect())]
    }

    fn constants(&self) -> &[i128] {
        self.0
    }
}

fn branch(site: usize, is_taken: bool) -> bool {
    COUNTERS[site].fetch_add(is_taken.into(), Relaxed);
    is_taken
}

fn walls(grid: &Grid) -> usize {
    grid.cells().iter().filter(|&&cell| cell == b'#').count()
}

fn puzzle(engine: fn(&Grid) -> usize, constants: Option<&'static [i128]>) -> AnyPuzzle {
    let puzzle = Puzzle::new("walls", ".#", walls).rows(1..=40).cols(1..=1000).engine("e", engine);
    let mut puzzle = AnyPuzzle::from(puzzle);
    puzzle.coverage = constants.map(|constants| Arc::new(Counted(constants)) as _);
    puzzle
}

fn campaign() -> Campaign {
    Campaign::new().seed(1).cases(12_000).shrink_time(std::time::Duration::ZERO)
}

#[test]
fn a_threshold_is_bisected_and_kept_for_runs_without_coverage() {
    let sound = |grid: &Grid| (branch(0, grid.cols() < 437), walls(grid)).1;
    let slipped = |grid: &Grid| if grid.cols() == 437 { 0 } else { walls(grid) };
    let store = tempfile::tempdir().unwrap();
    let verdict = |puzzle| campaign().store(store.path()).run(&puzzle).unwrap().verdict();
    assert_eq!(verdict(puzzle(slipped, None)), Verdict::Agree);
    assert_eq!(verdict(puzzle(sound, Some(&[]))), Verdict::Agree);
    assert!(store.path().join("walls/corpus/437.threshold").exists());
    assert_eq!(verdict(puzzle(slipped, None)), Verdict::WrongAnswer);
}

#[test]
fn a_threshold_beyond_the_bounds_leads_to_that_of_the_other_side() {
    let sound = |grid: &Grid| (branch(0, grid.cols() >= 1234 && grid.rows() < 45), walls(grid)).1;
    let slipped = |grid: &Grid| walls(grid) + usize::from((grid.rows(), grid.cols()) == (44, 1234));
    let store = tempfile::tempdir().unwrap();
    let verdict = |engine: fn(&Grid) -> usize, is_counted: bool| {
        let puzzle = Puzzle::new("walls", ".#", walls).rows(1..=3).cols(1..=3).engine("e", engine);
        let mut puzzle = AnyPuzzle::from(puzzle.any_shape_up_to(70_000));
        puzzle.coverage = is_counted.then(|| Arc::new(Counted(&[])) as _);
        campaign().cases(100_000).store(store.path()).run(&puzzle).unwrap().verdict()
    };
    assert_eq!([verdict(slipped, false), verdict(sound, true)], [Verdict::Agree; 2]);
    assert_eq!(verdict(slipped, false), Verdict::WrongAnswer);
}

#[test]
fn no_grid_beyond_the_bounds_has_more_cells_than_the_engines_take() {
    let engine = |grid: &Grid| {
        assert!(grid.cells().len() <= 3000 && grid.rows().min(grid.cols()) >= 5);
        (branch(0, grid.cols() > 40), walls(grid)).1
    };
    let puzzle = Puzzle::new("walls", ".#", walls).rows(5..=6).cols(5..=6).engine("e", engine);
    let mut puzzle = AnyPuzzle::from(puzzle.any_shape_up_to(3000));
    puzzle.coverage = Some(Arc::new(Counted(&[40])));
    let report = campaign().cases(100_000).run(&puzzle).unwrap();
    report.assert_agreement();
    assert_eq!(report.tried.largest.map(|size| size.cells()), Some(3000));
}

#[test]
fn a_constant_of_the_code_is_tried_as_a_count() {
    let slipped = |grid: &Grid| walls(grid) - usize::from(walls(grid) == 777);
    let verdict = |constants| campaign().run(&puzzle(slipped, constants)).unwrap().verdict();
    assert_eq!([verdict(None), verdict(Some(&[777]))], [Verdict::Agree, Verdict::WrongAnswer]);
}

#[test]
fn the_report_names_the_lines_that_no_case_reached() {
    let engine = |grid: &Grid| {
        let _ = [branch(0, true), branch(1, grid.rows() > 40), branch(2, grid.rows() == 40)];
        walls(grid)
    };
    let report = campaign().run(&puzzle(engine, Some(&[]))).unwrap().to_string();
    assert!(report.contains("fast.rs: line 2\n"), "{report}");
}
