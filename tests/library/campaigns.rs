//! The plan, the store and the shrinker.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridfuzz::families::Recipe;
use gridfuzz::{Campaign, Grid, Puzzle, Size, Verdict};
use gridfuzz_core::case::{Case, Origin};
use gridfuzz_core::evaluator::Evaluator;
use gridfuzz_core::exec::ExecutorKind;
use gridfuzz_core::run::{Progress, Settings, Shard};
use gridfuzz_core::stages;

fn walls(grid: &Grid) -> usize {
    grid.cells().iter().filter(|&&cell| cell == b'#').count()
}

fn counting_walls() -> Puzzle {
    Puzzle::new("walls", ".#", walls).rows(1..=70).cols(1..=70)
}

/// The fingerprints of the grids that a campaign runs, sorted.
fn cases_of(campaign: Campaign) -> Vec<u64> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let puzzle = counting_walls().engine("logging", move |grid| {
        log.lock().unwrap().push(grid.fingerprint());
        walls(grid)
    });
    let report = campaign.in_process().run(&puzzle).unwrap();
    let mut seen = seen.lock().unwrap().clone();
    assert_eq!(report.cases(), seen.len() as u64);
    seen.sort_unstable();
    seen
}

#[test]
fn the_seed_alone_decides_the_cases() {
    let campaign = Campaign::new().seed(7).cases(3001);
    let alone = cases_of(campaign.clone().jobs(1));
    assert_eq!(alone.len(), 3001);
    assert_eq!(cases_of(campaign.clone().jobs(5)), alone);
    assert_ne!(cases_of(campaign.seed(8)), alone);
}

#[test]
fn shards_together_run_each_case_once() {
    let campaign = Campaign::new().seed(7).cases(2000);
    let shard = |first| {
        cases_of(Campaign(Settings { shard: Shard { first, of: 3 }, ..campaign.0.clone() }))
    };
    let mut together = [shard(0), shard(1), shard(2)].concat();
    together.sort_unstable();
    assert_eq!(together, cases_of(campaign));
}

#[test]
fn a_wrong_engine_is_caught_shrunk_stored_and_then_run_first() {
    let store = tempfile::tempdir().unwrap();
    let puzzle = counting_walls()
        .engine("narrow", |grid| walls(grid) - usize::from(grid.row(0).get(64) == Some(&b'#')));
    let campaign = Campaign::new().seed(1).store(store.path());
    let found = campaign.run(&puzzle).unwrap().counterexample.unwrap();
    assert_eq!(found.rows, [".".repeat(64) + "#"]);
    let path = found.path.unwrap();
    assert_eq!(std::fs::read_to_string(path.with_extension("out")).unwrap(), "1\n");
    assert_eq!(campaign.run(&puzzle).unwrap().cases(), 1);
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn a_panic_is_a_verdict() {
    let puzzle = counting_walls().engine("panicky", |grid| {
        assert!(grid.rows() < 20, "too tall");
        walls(grid)
    });
    let report = Campaign::new().seed(1).run(&puzzle).unwrap();
    assert_eq!(report.verdict(), Verdict::Crash);
    assert_eq!(report.counterexample().unwrap().strings(), ["."; 20]);
    assert!(report.to_string().contains("too tall"));
}

#[test]
fn a_campaign_that_could_not_fail_is_refused() {
    assert!(matches!(Campaign::new().run(&counting_walls()), Err(gridfuzz::Error::Input(_))));
}

#[test]
fn the_largest_size_comes_within_the_first_thousand_cases() {
    let wrong = counting_walls()
        .engine("small", |grid| walls(grid) + usize::from(grid.cells().len() == 4900));
    let mut campaign = Campaign::new().seed(1);
    campaign.0.shrinks = false;
    let report = campaign.run(&wrong).unwrap();
    assert!(report.verdict() == Verdict::WrongAnswer && report.cases() < 1000);
}

#[test]
fn a_large_failure_shrinks_to_the_fewest_cells() {
    let fewest = [
        ("light", "turn-table", 1),
        ("light", "unsorted", 2),
        // A cycle that misses the border needs a 2×2 block inside it.
        ("light", "border-starts", 16),
        ("ricochet", "edge-is-no-stop", 2),
        ("piper", "counts-walks", 3),
        ("piper", "only-pairs", 4),
    ];
    for (name, bug, cells) in fewest {
        let puzzle = Puzzle::built_in(name).unwrap().only(bug).unwrap();
        let mut evaluator = Evaluator::for_engines(&puzzle, ExecutorKind::Caller).unwrap();
        // The enumeration would find these by itself, however little the passes did.
        evaluator.tuning.shrink.tiny_inputs = 0;
        evaluator.tuning.shrink.time = Duration::from_secs(3600);
        let shrunk = |evaluator: &Evaluator, input| {
            let stages = stages::given(Case::new(input, Origin::Given));
            Campaign::new()
                .run_stages(evaluator, &stages, &Progress::default())
                .unwrap()
                .counterexample
        };
        let (family, size) = (&puzzle.domain.families()[0], Size::new(200, 300));
        let mut inputs = (0..).filter_map(|seed| puzzle.domain.make(Recipe { family, size, seed }));
        let found = inputs.find_map(|input| shrunk(&evaluator, input)).unwrap();
        let by_passes = found.case.input.values();
        assert!(by_passes <= 4 * cells && !(found.smallest && cells > 2), "{bug}: {by_passes}");
        evaluator.tuning.shrink.tiny_inputs = 100_000;
        let found = shrunk(&evaluator, found.case.input).unwrap();
        assert_eq!((found.case.input.values(), found.smallest), (cells, cells <= 12), "{bug}");
    }
}

#[test]
fn a_store_never_replaces_a_file() {
    let (folder, puzzle) = (tempfile::tempdir().unwrap(), counting_walls().engine("zero", |_| 0));
    let campaign = Campaign::new().seed(1).store(folder.path());
    let save = || campaign.run(&puzzle).unwrap().counterexample.unwrap().path.unwrap();
    let first = save();
    assert_eq!(save(), first);
    std::fs::write(&first, "my notes").unwrap();
    assert_ne!(save(), first);
    assert_eq!(std::fs::read_to_string(first).unwrap(), "my notes");
}

#[test]
fn a_middling_random_grid_comes_within_the_first_ten_cases() {
    let is_middling =
        |grid: &Grid| grid.cells().len() > 30 && (3..grid.cells().len() - 3).contains(&walls(grid));
    let puzzle =
        counting_walls().engine("e", move |grid| walls(grid) + usize::from(is_middling(grid)));
    for seed in 0..20 {
        let mut campaign = Campaign::new().seed(seed);
        campaign.0.shrinks = false;
        assert!(campaign.run(&puzzle).unwrap().cases() <= 10, "seed {seed}");
    }
}

#[test]
fn a_threshold_in_the_corpus_is_tried_as_a_size_and_as_a_count() {
    let store = tempfile::tempdir().unwrap();
    let mut campaign = Campaign::new().seed(1).cases(5000).store(store.path());
    campaign.0.shrinks = false;
    let slips: [fn(&Grid) -> bool; 2] =
        [|grid| grid.cells().len() == 3233, |grid| walls(grid) == 3233];
    for (nth, slip) in slips.into_iter().enumerate() {
        let name = format!("slip-{nth}");
        let puzzle = Puzzle::new(&name, ".#", |_| false).engine("e", slip);
        assert_eq!(campaign.run(&puzzle).unwrap().verdict(), Verdict::Agree);
        std::fs::create_dir_all(store.path().join(&name).join("corpus")).unwrap();
        std::fs::write(store.path().join(&name).join("corpus/3233.threshold"), "").unwrap();
        assert_eq!(campaign.run(&puzzle).unwrap().verdict(), Verdict::WrongAnswer);
    }
}

#[test]
fn under_a_bound_on_the_cells_the_longest_line_gets_the_extreme_families() {
    let constraints = "1 <= H, W\nH * W <= 20000\nS in \".#\"";
    let puzzle = Puzzle::from_statement("p", "H W\nS[H][W]", constraints, |_| false).unwrap();
    let puzzle = puzzle.engine("e", |input| {
        let grid: Grid = input.get("S");
        grid.rows().max(grid.cols()) == 20_000 && walls(&grid) == 0
    });
    for seed in 0..4 {
        let mut campaign = Campaign::new().seed(seed).cases(600);
        campaign.0.shrinks = false;
        assert_eq!(campaign.run(&puzzle).unwrap().verdict(), Verdict::WrongAnswer);
    }
}

#[test]
fn a_largest_size_holds_down_sizes_that_are_only_numbers() {
    let (input, constraints) = ("H N\nA[N]", "1 <= H <= 3000\n1 <= N <= 9\n1 <= A <= H");
    let large = Arc::new(AtomicUsize::new(0));
    let seen = large.clone();
    let puzzle = Puzzle::from_statement("p", input, constraints, |_| 0).unwrap();
    let puzzle = puzzle.engine("e", move |input| {
        seen.fetch_add((input.get::<u32>("H") > 9).into(), Relaxed);
        0
    });
    let campaign = Campaign::new().in_process().seed(1).cases(1000);
    let [free, held] = [campaign.clone(), campaign.max_size(1, 9)].map(|campaign| {
        assert!(campaign.run(&puzzle).unwrap().counterexample.is_none());
        large.swap(0, Relaxed)
    });
    assert!(free > 100 && held < 10, "{free} and {held}");
}
