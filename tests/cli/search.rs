//! The coverage-guided search, and `worst`.

use serde_json::json;

use crate::*;

/// Lists the windows that hold a pattern of 25 cells. No family comes near one.
const WINDOWS: &str = r#"P = ["abcca", "cbaab", "bbcac", "acabc", "cabba"]
n, m = map(int, input().split())
s = [input() for _ in range(n)]
def holds(i, j):
    for a in range(5):
        for b in range(5):
            if P[a][b] != "?" and P[a][b] != s[i + a][j + b]:
                return False
    return True
if n > 8:
    print("too tall")
    print("for the spec")
for i in range(n - 4):
    for j in range(m - 4):
        if holds(i, j):
            print(i, j)
"#;

fn windows() -> Desk {
    let desk = Desk::new();
    let spec = "name = 'w'\nalphabet = 'abc'\nrows = [5, 8]\ncols = [5, 8]\nreference = 'right.py'";
    desk.write("w.toml", spec).write("right.py", WINDOWS);
    desk.write("wrong.py", WINDOWS.replace("acabc", "ac?bc"));
    desk
}

#[test]
fn a_loop_that_leaves_early_leads_to_a_needle_whatever_the_jobs() {
    if have(&["python3"]) {
        let desk = windows();
        let [one, three] = [1, 3].map(|jobs| {
            let flags = format!("--seed 1 --time 4000 --cases 30000 --jobs {jobs} --store s{jobs}");
            desk.run(&format!("stress w.toml wrong.py {flags} --json")).exits(1).json()
        });
        assert!(one["tried"]["learned"].as_u64() > Some(0), "{one}");
        assert_eq!(one["cases"], three["cases"]);
        let rows = json!(["abcca", "cbaab", "bbcac", "acbbc", "cabba"]);
        assert_eq!(one["counterexample"]["rows"], rows);
        assert_eq!(three["counterexample"]["rows"], rows);
        // What was learned is enough for a run that could not learn it anew.
        std::fs::create_dir_all(desk.path("merged/w")).unwrap();
        std::fs::rename(desk.path("s1/w/corpus"), desk.path("merged/w/corpus")).unwrap();
        desk.run("stress w.toml wrong.py --seed 2 --cases 5000 --store merged").exits(1);
        desk.run("stress w.toml wrong.py --seed 2 --cases 5000 --store empty").exits(0);
    }
}

#[test]
fn one_sample_leads_to_the_rule_that_is_forgotten() {
    if have(&["python3"]) {
        let sudoku = "a = [input().split() for _ in range(9)]\n\
            groups = list(a)\n\
            groups += zip(*a)\n\
            groups += [[a[n // 3 * 3 + k // 3][n % 3 * 3 + k % 3] for k in range(9)] for n in range(9)]\n\
            print(all(len(set(group)) == 9 for group in groups))\n";
        let spec = "name = 's'\ninput = 'A[9][9]'\nconstraints = '1 <= A <= 9'\n\
            reference = 'right.py'\nsamples = 'test'";
        let row = |row: usize| {
            (0..9).map(|col| format!("{} ", (3 * row + row / 3 + col) % 9 + 1)).collect::<String>()
        };
        let desk = Desk::new();
        desk.write("s.toml", spec).write("right.py", sudoku);
        desk.write("wrong.py", sudoku.replace("groups += zip", "columns = zip"));
        desk.write("test/1.in", (0..9).map(|nth| row(nth) + "\n").collect::<String>());
        desk.write("test/1.out", "True\n")
            .run("stress s.toml wrong.py --seed 1 --cases 99")
            .exits(0);
        desk.run("stress s.toml wrong.py --seed 1 --cases 1500")
            .exits(1)
            .says("coverage-guided search");
    }
}

#[test]
fn an_agreement_names_the_lines_that_never_ran_and_keeps_to_its_cases() {
    if have(&["python3"]) {
        let desk = windows();
        let stress = "stress w.toml right.py --seed 1";
        desk.run(&format!("{stress} --cases 100")).exits(0).says("never ran lines 9, 11-12, 16 ");
        assert_eq!(desk.names("counterexamples/w"), ["corpus"]);
        let shards = ["1/2", "2/2"].map(|shard| {
            desk.run(&format!("{stress} --cases 901 --shard {shard} --json")).exits(0).json()
        });
        let sum = |of: fn(&Value) -> &Value| {
            shards.iter().map(|it| of(it).as_u64().unwrap()).sum::<u64>()
        };
        assert_eq!(sum(|report| &report["cases"]), 901);
        assert!(sum(|it| &it["tried"]["learned"]) > 0 && sum(|it| &it["tried"]["climbed"]) > 0);
        assert_eq!(shards[0]["tried"]["unrun_lines"], json!([9, 11, 12, 16]));
        assert_eq!(desk.names("counterexamples/w"), ["corpus"]);
        desk.write("counterexamples/w/corpus/notes.txt", "mine");
        desk.run(&format!("{stress} --cases 520"))
            .exits(0)
            .says("skipped 1 file with no legal input");
    }
}

#[test]
fn with_fresh_the_searches_too_start_a_process_for_each_case() {
    if have(&["gcc"]) {
        let desk = Desk::new();
        let source = format!(
            r#"#include <stdio.h>
            #include <unistd.h>
            int main() {{ fprintf(fopen({:?}, "a"), "%d\n", getppid()); putchar(getchar()); }}"#,
            desk.path("log")
        );
        desk.write("a.c", source)
            .write("t.toml", "name='t'\nalphabet='ab'\nrows=[1,5]\ncols=[1,5]");
        let report = desk.run("stress t.toml a.c --cases 600 --fresh --json").exits(0).json();
        assert!(report["tried"]["learned"].as_u64() > Some(0), "{report}");
        // A warm case that opens a file is a worker's child. Only gridfuzz may have two.
        let parents = desk.shell("sort log | uniq -d").exits(0).out;
        assert_eq!(parents.lines().count(), 1, "{parents}");
    }
}

/// Right, but cubic in how far the grid agrees with a tile that no family draws.
const TILED: &str = r#"TILE = 0x9E3779B97F4A7C15
n, m = map(int, input().split())
alike = 0
for i in range(n):
    for j, cell in enumerate(input()):
        if TILE >> (i % 8 * 8 + j % 8) & 1 == (cell == "b"):
            alike += 1
for _ in range(max(0, alike - 3 * n * m // 4) ** 3 * n * m // 256):
    pass
print(n)
"#;

fn tiled() -> Desk {
    let desk = Desk::new();
    let spec = "name = 't'\nalphabet = 'ab'\nrows = [8, 32]\ncols = [8, 32]\nreference = 'n.py'";
    desk.write("t.toml", spec).write("n.py", "print(input().split()[0])").write("slow.py", TILED);
    desk
}

#[test]
fn a_shape_that_no_family_has_is_grown_until_it_passes_the_limit() {
    if have(&["python3"]) {
        let stress = "stress t.toml slow.py --seed 1 --time-limit 0.3";
        tiled().run(&format!("{stress} --cases 99")).exits(0);
        tiled()
            .run(&format!("{stress} --cases 3000"))
            .exits(1)
            .says("time-limit")
            .says("search for the worst case");
    }
}

#[test]
fn worst_names_the_hottest_line_and_the_growth() {
    if have(&["python3"]) {
        let desk = tiled();
        let worst =
            "worst t.toml slow.py --seed 1 --cases 1200 --max-size 16x16 --json --plot p.svg";
        let worst = &desk.run(worst).exits(0).json()["worst"];
        assert_eq!(json!([worst["by"], worst["hottest"][0]["line"]]), json!(["time", 9]));
        let growth = worst["growth"].as_array().unwrap();
        assert_eq!(json!([growth[0]["size"], growth[1]["size"]]), json!(["8x8", "16x16"]));
        assert!(growth[1]["worst"].as_f64() > growth[1]["random"].as_f64().map(|it| 50.0 * it));
        assert!(desk.read("p.svg").contains("16x16"));
    }
}

#[test]
fn worst_saves_a_legal_input_with_the_answer_that_it_states() {
    let desk = Desk::new();
    let [one, three] = [1, 3].map(|jobs| {
        let flags = format!("--max-size 8x8 --seed 1 --cases 4000 --jobs {jobs} --store s{jobs}");
        desk.run(&format!("worst ricochet --engine plain --by answer {flags} --json"))
            .exits(0)
            .json()
    });
    let (worst, path) = (&one["worst"], one["worst"]["path"].as_str().unwrap());
    assert_eq!(json!([one["verdict"], one["cases"]]), json!(["agree", 4000]));
    assert_eq!(worst["input"], three["worst"]["input"]);
    assert!(path.starts_with("s1/ricochet/worst/8x8-") && worst["input"] == desk.read(path));
    assert!(worst["value"].as_i64() > worst["random"].as_i64(), "{worst}");
    desk.run(&format!("validate ricochet {path}")).exits(0);
    assert_eq!(desk.run(&format!("solve ricochet {path}")).json(), worst["value"]);
}

#[test]
fn worst_measures_an_engine_and_exits_1_only_on_a_failure() {
    let desk = Desk::new();
    let value = |flags: &str| {
        let ran = desk.run(&format!("worst piper {flags} --seed 1 --cases 60 --json"));
        ran.exits(0).json()["worst"]["value"].as_f64().unwrap()
    };
    let [recursive, flat] = ["recursion", "plain"]
        .map(|engine| value(&format!("--engine {engine} --by stack --max-size 20x20")));
    assert!(recursive > flat && flat > 0.0, "{recursive} {flat}");
    // 1,600 paths of up to 1,600 cells of 16 bytes.
    assert!(value("--engine kept-paths --by memory --max-size 40x40") > 10.0);
    assert!(value("--engine packed --by ratio --max-size 20x20") > 0.0);
    let ran = desk.run("worst piper --engine recursion --by stack --max-size 200x200 --cases 100");
    ran.exits(1).says("stack overflow").says("worst     by stack");
    desk.run("worst piper --cmd cat --by stack").exits(2).says("a build that counts");
}
