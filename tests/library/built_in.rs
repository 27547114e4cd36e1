//! One body of tests for every puzzle and every engine.

use gridfuzz::Puzzle;
use gridfuzz_core::answer::Answer;
use gridfuzz_core::campaign::Campaign;
use gridfuzz_core::case::{Case, Origin};
use gridfuzz_core::evaluator::{Evaluator, Outcome};
use gridfuzz_core::exec::ExecutorKind;
use gridfuzz_core::puzzle::AnyPuzzle;
use gridfuzz_core::score::Method;
use gridfuzz_core::verdict::Verdict;
use gridfuzz_input::generate::{Recipe, VARIANTS};
use gridfuzz_input::{self as input, Format, Grid, Input, Size};

fn puzzles() -> [Puzzle; 3] {
    Puzzle::all_built_in()
}

fn right_answer(puzzle: &Puzzle, grid: &Grid) -> Answer {
    puzzle.reference.as_ref().unwrap().solve(&grid.clone().into()).unwrap()
}

fn recipes(puzzle: &Puzzle, size: Size, seeds: impl Iterator<Item = u64>) -> Vec<Recipe> {
    let families = puzzle.domain.families();
    seeds
        .flat_map(|seed| families.iter().map(move |family| Recipe { family, size, seed }))
        .collect()
}

fn make(puzzle: &Puzzle, family: &str, size: Size, seed: u64) -> Grid {
    Recipe { family: puzzle.find_family(family).unwrap(), size, seed }.grid(puzzle.rules())
}

#[track_caller]
fn assert_engines_give(
    puzzle: &Puzzle,
    grid: &Grid,
    expected: &Answer,
    case: &dyn std::fmt::Display,
) {
    let input = &Input::from(grid.clone());
    for engine in &puzzle.engines {
        assert_eq!(
            engine.solve(input).as_ref(),
            Ok(expected),
            "{} {} on {case}",
            puzzle.name,
            engine.name
        );
    }
}

fn assert_engines_agree_at(sizes: &[Size], seeds: u64) {
    for puzzle in puzzles() {
        for (nth, &size) in (0..).zip(sizes) {
            for recipe in recipes(&puzzle, size, (0..seeds).map(|seed| nth + 4 * seed)) {
                let grid = recipe.grid(puzzle.rules());
                assert_engines_give(&puzzle, &grid, &right_answer(&puzzle, &grid), &recipe);
            }
        }
    }
}

/// An engine that drops out of its list would pass every other test.
#[test]
fn engines_are_listed_wherever_they_can_run() {
    let mut wanted = vec!["plain", "packed", "portable"];
    #[cfg(target_arch = "x86_64")]
    wanted.extend(is_x86_feature_detected!("avx2").then_some("avx2"));
    for puzzle in puzzles() {
        wanted.iter().for_each(|name| assert!(puzzle.find_engine(name).is_ok(), "{name}"));
    }
}

#[test]
fn engines_give_the_samples() {
    for puzzle in puzzles() {
        for (input, answer) in &puzzle.samples {
            let grid = input.as_grid().unwrap();
            assert_eq!(&right_answer(&puzzle, grid), answer);
            assert_engines_give(&puzzle, grid, answer, grid);
        }
    }
}

#[test]
fn engines_agree_on_every_grid_up_to_3x3() {
    for (puzzle, of_3x3) in puzzles().iter().zip([19_683, 9216, 5184]) {
        let bounds = gridfuzz_input::Bounds { rows: 1..=3, cols: 1..=3 };
        let tiny = puzzle.domain.tiny(&bounds, 9, u64::MAX);
        let grids: std::collections::HashSet<Grid> =
            (0..tiny.count()).map(|nth| tiny.input(nth).as_grid().unwrap().clone()).collect();
        assert_eq!(grids.len() as u64, tiny.count());
        assert_eq!(grids.iter().filter(|grid| grid.cells().len() == 9).count(), of_3x3);
        for grid in &grids {
            assert_eq!(&puzzle.rules().repaired(grid.clone(), 0), grid);
            assert_engines_give(puzzle, grid, &right_answer(puzzle, grid), grid);
        }
    }
}

#[test]
fn engines_agree_across_word_boundaries() {
    let long = [8, 16, 32, 64, 128, 256].into_iter().flat_map(|side| side - 1..=side + 1);
    let wide = long.flat_map(|cols| [1, 2, 3, 9].map(|rows| Size::new(rows, cols)));
    assert_engines_agree_at(
        &wide.flat_map(|size| [size, size.transposed()]).collect::<Vec<_>>(),
        2,
    );
}

#[test]
fn engines_agree_on_middling_and_long_grids() {
    let sizes =
        [(64, 64), (65, 127), (130, 70), (1, 5000), (5000, 1), (2, 2100), (2100, 3), (260, 270)];
    assert_engines_agree_at(&sizes.map(|(rows, cols)| Size::new(rows, cols)), 1);
}

#[test]
fn the_extremes_are_reached_in_every_orientation_and_solved_on_a_small_stack() {
    let [light, ricochet, piper] = puzzles();
    let extremes = [
        (&light, "single-beam", 1_000_000..=1_000_000),
        (&ricochet, "corridor", 6400..=10_000),
        (&piper, "snake", 1..=1),
        (&piper, "pairs", 500_000..=500_000),
    ];
    for ((puzzle, family, range), seed) in
        extremes.iter().flat_map(|it| (0..VARIANTS).map(move |seed| (it, seed)))
    {
        let grid = make(puzzle, family, puzzle.rules().limits.largest(), seed);
        let answer = puzzle.engines[0].solve(&grid.clone().into()).unwrap();
        assert!(
            matches!(answer.numbers().unwrap()[..], [only] if range.contains(&only)),
            "{family} {seed}: {answer:?}"
        );
        std::thread::scope(|scope| {
            let small = std::thread::Builder::new().stack_size(256 << 10);
            small
                .spawn_scoped(scope, || assert_engines_give(puzzle, &grid, &answer, family))
                .unwrap();
        });
    }
}

#[test]
fn a_piper_snake_is_one_walk_through_every_cell() {
    let [.., piper] = puzzles();
    for seed in [0, 8] {
        let map = make(&piper, "snake", Size::new(1000, 1000), seed);
        let walk_from = |mut at: (usize, usize)| {
            let mut seen = Grid::filled(map.size(), 0);
            while std::mem::replace(&mut seen[at], 1) == 0 {
                at = input::Direction::ALL[memchr::memchr(map[at], b"URDL").unwrap()]
                    .step(at, map.size())
                    .unwrap();
            }
            seen.cells().iter().filter(|&&seen| seen == 1).count()
        };
        assert_eq!(walk_from((0, 0)).max(walk_from((999, 0))), 1_000_000);
    }
}

#[test]
fn every_family_is_legal_at_every_small_size_and_obeys_the_laws() {
    for puzzle in puzzles() {
        let sizes = (1..=9).flat_map(|rows| (1..=9).map(move |cols| Size::new(rows, cols)));
        let sizes = sizes.filter(|&size| puzzle.has_inputs_of(size).is_ok());
        for recipe in sizes.flat_map(|size| recipes(&puzzle, size, 0..VARIANTS)) {
            let (grid, rules) = (recipe.grid(puzzle.rules()), puzzle.rules());
            assert_eq!(grid.size(), recipe.size);
            assert_eq!(
                rules.read(&mut grid.to_string().as_bytes(), "", &mut vec![]).unwrap(),
                grid.clone().into(),
                "{recipe}"
            );
            let (engine, input) = (puzzle.reference.as_ref().unwrap(), &grid.into());
            let answer = engine.call(input, &mut || {}).unwrap();
            for law in &puzzle.laws {
                assert_eq!(law(engine, input, &*answer).map(|it| it.how), None, "{recipe}");
            }
        }
    }
}

#[test]
fn every_law_can_be_broken() {
    for puzzle in puzzles() {
        for (nth, law) in puzzle.laws.iter().enumerate() {
            let breaks = |bug: &gridfuzz_core::puzzle::Planted| {
                recipes(&puzzle, Size::new(5, 7), 0..4).iter().any(|recipe| {
                    let (input, engine) = (&recipe.grid(puzzle.rules()).into(), &bug.engine);
                    law(engine, input, &*engine.call(input, &mut || {}).unwrap()).is_some()
                })
            };
            assert!(puzzle.planted.iter().any(breaks), "{}: law {nth}", puzzle.name);
        }
    }
}

#[test]
fn laws_catch_a_mistake_that_the_reference_shares() {
    let mut light = AnyPuzzle::from(Puzzle::built_in("light").unwrap().only("one-start").unwrap());
    light.reference = Some(light.engines[0].clone());
    light.samples.clear();
    let error = Campaign::new().seed(1).run(&light).unwrap_err().to_string();
    assert!(error.contains("the reference of light failed: breaks the law"), "{error}");
}

#[test]
fn laws_stand_in_where_the_grid_is_too_large_for_the_reference() {
    let mut light = AnyPuzzle::from(Puzzle::built_in("light").unwrap());
    (light.reference_up_to, light.stand_in) = (0, None);
    let examine = |puzzle: &AnyPuzzle| {
        let evaluator = Evaluator::for_engines(puzzle, ExecutorKind::SAFEST).unwrap();
        let case = Case::new(Grid::from_rows(&["SS"]).unwrap().into(), Origin::Given);
        evaluator.evaluate(&[case], None, 0).unwrap().remove(0).outcome
    };
    assert!(matches!(examine(&light), Outcome::Uncompared));
    let wrong = examine(&light.with_only("one-start").unwrap());
    assert!(
        matches!(wrong, Outcome::Failed(it) if it.verdict == Verdict::WrongAnswer && it.is_breach())
    );
}

#[test]
#[cfg(unix)]
fn a_law_that_aborts_is_survived() {
    let light =
        Puzzle::built_in("light").unwrap().law("none", |_| -> bool { std::process::abort() });
    let error = Campaign::new().seed(1).run(&light).unwrap_err().to_string();
    assert!(error.contains("under the laws") && error.contains("SIGABRT"), "{error}");
}

/// A recipe names the same grid for ever. A new family adds a line; no line ever changes.
#[test]
fn recipes_are_pinned() {
    let maze = Puzzle::new("any", ".#SE", |_| 0).exactly(b'S', 1).exactly(b'E', 1);
    let digits = Puzzle::new("digits", "0123", |_| 0);
    let sizes =
        [(1, 2), (7, 1), (4, 4), (9, 14), (33, 70)].map(|(rows, cols)| Size::new(rows, cols));
    let mut hashes = String::new();
    for puzzle in puzzles().iter().chain([&maze, &digits]) {
        for family in puzzle.domain.families() {
            let seeds = || (0..VARIANTS).chain([1 << 31, u64::MAX]);
            let recipes = sizes
                .iter()
                .flat_map(|&size| seeds().map(move |seed| Recipe { family, size, seed }));
            let hash = recipes.fold(0_u64, |hash, it| {
                hash.rotate_left(5) ^ it.grid(puzzle.rules()).fingerprint()
            });
            hashes += &format!("{} {} {hash:016x}\n", puzzle.name, family.name);
        }
    }
    let pinned = include_str!("../fixtures/recipe-hashes.txt");
    assert!(hashes.lines().eq(pinned.lines()), "the hashes are now:\n{hashes}");
}

#[test]
fn the_campaign_catches_every_planted_bug_and_each_needle_really_fails() {
    for puzzle in puzzles() {
        for bug in &puzzle.planted {
            let is_caught = match bug.witness.map(|text| puzzle.read(text).unwrap()) {
                Some(grid) => {
                    bug.engine.solve(&grid.clone().into()) != Ok(right_answer(&puzzle, &grid))
                }
                None => Method::Campaign.worst(&puzzle, bug, 1..2).unwrap().is_some(),
            };
            assert!(is_caught, "{} {}", puzzle.name, bug.engine.name);
        }
    }
}
