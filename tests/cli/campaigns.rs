//! `check`, `score`, `import` and `bench`.

use serde_json::json;

use crate::*;

#[test]
fn check_reaches_the_largest_size_on_every_puzzle() {
    let desk = Desk::new();
    let out = desk.run("check --seed 1 --cases 400 --json").exits(0).out;
    let reports: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports.len(), 3);
    for report in reports {
        let seen =
            ["verdict", "cases", "seed", "warnings", "counterexample"].map(|field| &report[field]);
        assert_eq!(json!(seen), json!(["agree", 400, 1, [], null]));
        assert_eq!(report["tried"]["largest"], "1000x1000");
    }
    assert!(desk.names(".").is_empty());
}

#[test]
fn check_tries_the_thresholds_that_a_project_has_kept() {
    let desk = Desk::new();
    let check = || desk.run("check ricochet --seed 1 --cases 2000 --max-size 30x30 --json").json();
    let before = check();
    desk.write("tests/regressions/ricochet/corpus/23.threshold", "");
    assert_ne!(check()["tried"], before["tried"]);
}

#[test]
fn a_planted_bug_is_reported_stored_and_repeated() {
    let desk = Desk::new();
    let report = desk
        .run("check light --engine turn-table --store 'my cases' --json --junit r/j.xml")
        .exits(1)
        .json();
    let found = &report["counterexample"];
    assert_eq!(
        json!([found["rows"], found["expected"], found["actual"]]),
        json!([["L"], "4", "2 2"])
    );
    assert_eq!(desk.names("my cases/light"), ["1x1-529a70dc.in", "1x1-529a70dc.out"]);
    assert_eq!(desk.read(found["path"].as_str().unwrap()), "1 1\nL\n");
    assert!(desk.read("r/j.xml").contains(r#"<failure message="wrong-answer""#));
    let repeat = found["repeat"].as_str().unwrap().strip_prefix("gridfuzz ").unwrap();
    desk.run(repeat).exits(1).says("(1 case,").says(r#"paste     ["L"]"#);
}

#[test]
fn a_store_that_cannot_be_written_exits_3_and_still_shows_the_grid() {
    let desk = Desk::new();
    desk.write("file", "")
        .run("check light --engine turn-table --store file")
        .exits(3)
        .says("1 1\nL\n");
}

#[test]
#[cfg(unix)]
fn a_named_pipe_in_the_store_is_skipped_with_a_warning() {
    let desk = Desk::new();
    desk.shell("mkdir -p counterexamples/light && mkfifo counterexamples/light/a.in").exits(0);
    desk.run("check light --cases 5").exits(0).says("a.in: it is not a regular file");
}

#[test]
fn enumeration_says_how_many_grids_it_proved() {
    // 3 + 2·9 + 2·27 + 3·81.
    Desk::new().run("check light --exhaustive 4").exits(0).says("all 318 grids of up to 4 cells");
}

#[test]
fn score_shows_what_the_weaker_methods_miss() {
    let out = Desk::new().run("score ricochet --json").exits(0).out;
    let bugs: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let caught = |method: &str| bugs.iter().filter(|bug| !bug["caught"][method].is_null()).count();
    assert_eq!((bugs.len(), caught("campaign")), (16, 15));
    let mut needles = bugs.iter().filter(|bug| bug["caught"]["campaign"].is_null());
    assert!(needles.all(|bug| !bug["caught"]["learning"].is_null()), "{out}");
    assert!(
        ["samples", "uniform", "enumeration"]
            .map(caught)
            .iter()
            .all(|caught| (1..15).contains(caught))
    );
}

#[test]
fn import_shrinks_an_artifact_into_the_tests() {
    let desk = Desk::new();
    desk.write("crash", [1, 100, 7, 0, 1, 2, 3, 4])
        .run("import piper crash --engine counts-walks")
        .exits(0);
    let case = format!("tests/regressions/piper/{}", desk.names("tests/regressions/piper")[0]);
    assert_eq!(desk.read(&case).matches(char::is_alphabetic).count(), 3);
    desk.write("deep", desk.run("gen piper --family snake --size 300x300 --seed 0").out);
    desk.run("import piper deep --engine recursion")
        .exits(0)
        .says("piper: crash")
        .says("stack overflow");
    desk.run("check piper --engine recursion --store tests/regressions").exits(1).says("(2 cases,");
    desk.run("import light crash").exits(0).says("no engine fails");
}

#[test]
fn bench_compares_ratios_with_a_saved_run() {
    let (desk, bench) = (Desk::new(), "bench piper --family snake --size 40x40");
    desk.copy("tests/fixtures/bench-format-1.json", "fast.json");
    desk.run(&format!("{bench} --compare fast.json --save now.json"))
        .exits(1)
        .says("slower: piper snake, packed");
    desk.run(&format!("{bench} --compare now.json --tolerance 60000"))
        .exits(0)
        .says("0 regressions");
    desk.run(&format!("{bench} --seed 1 --compare now.json")).exits(2).says("none of these");
}

#[test]
#[cfg(unix)]
fn shards_share_one_store_under_gnu_parallel() {
    if have(&["parallel"]) {
        let desk = Desk::new();
        let script = "seq 4 | parallel -j 4 gridfuzz check piper --engine counts-walks --seed 7 --shard {}/4";
        desk.shell(script).exits(4);
        let names = desk.names("counterexamples/piper");
        assert!(
            !names.is_empty()
                && names.chunks(2).all(|pair| pair[0].replace(".in", ".out") == pair[1])
        );
    }
}

#[test]
fn a_small_budget_is_not_spent_on_tiny_grids_and_says_what_it_left() {
    let desk = Desk::new();
    let tried =
        &desk.run("check piper --cases 4000 --max-size 60x60 --json").exits(0).json()["tried"];
    assert!((100..=1000).contains(&tried["tiny"].as_u64().unwrap()), "{tried}");
    assert!(tried["generated"].as_u64() >= Some(3000) && tried["largest"] == "60x60", "{tried}");
    desk.run("check piper --cases 5").exits(0).says("untried   1000x1000");
    assert!(!desk.run("check piper --max-size 9x9").exits(0).out.contains("untried"));
}
