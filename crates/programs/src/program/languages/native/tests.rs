//! C, C++ and Rust, with the real compilers.

use std::fs;
use std::path::Path;

use gridfuzz_core::exec::{Executor, Mode};
use gridfuzz_core::judge::Conditions;
use gridfuzz_core::verdict::Verdict;
use gridfuzz_input::Element::{Character, Integer};
use gridfuzz_input::error::Error;

use crate::program::testing::*;
use crate::program::{Instrument, Program};

fn program(name: &str, text: &str) -> Option<Program> {
    snippet(name, text, &setting(&BAEKJOON)).map(Result::unwrap)
}

fn answers(program: &Program, cases: &[&str], mode: Mode) -> Vec<String> {
    let seen = observed(program, cases, mode).into_iter();
    seen.map(|seen| seen.answer.map_or_else(|fault| fault.cause, |it| it.to_string())).collect()
}

fn check_language(extension: &str, description: &str, walls: &str, thrown: &str) {
    let function = fixture(&format!("function/walls.{extension}"), &setting(&PROGRAMMERS));
    check_function(function, description, walls);
    check_stdin(fixture(&format!("stdin/obey.{extension}"), &setting(&BAEKJOON)), thrown);
    check_call(fixture(&format!("call/blend.{extension}"), &blend()));
}

#[test]
fn cpp() {
    check_language("cpp", "C++, function solution", "2 1", "std::out_of_range: vector");
}

#[test]
fn c() {
    check_language("c", "C, function solution", "3", "killed by SIGSEGV");
}

#[test]
fn rust() {
    check_language("rs", "Rust, function solution", "2 1", "obey.rs:15:20: told to");
}

#[test]
fn every_kind_of_return_keeps_its_type() {
    let cpp = r#"#include <cmath>
        #include <set>
        #include <tuple>
        using namespace std;
        tuple<int, bool, double, float, double, size_t, const char *, string, vector<vector<char>>, vector<set<long>>>
        solution(int n) { return {n, true, 0.5, NAN, -INFINITY, -1, nullptr, " \"é\\\n", {{'x', 'y'}}, {{}, {-1}}}; }"#;
    check_returns("a.cpp", &[(cpp, EVERY_TYPE)]);
    let rust = r#"fn solution(n: isize) -> ((isize, bool, f64), [&'static str; 2], Vec<Vec<char>>, Vec<Option<i8>>) {
        ((n, true, f64::NAN), [" \"é\\\n", ""], vec![vec!['x', 'y']], vec![None, Some(-1)]) }"#;
    let value = r#"[[3, true, NaN], [" \"é\\\n", ""], [["x", "y"]], [None, Some(-1)]]"#;
    check_returns("a.rs", &[(rust, value)]);
    let words = r#"char **solution(int n, int *returnSize) {
        static char *words[] = {" \"é\\\n", "", 0}; *returnSize = 3; return words; }"#;
    check_returns(
        "a.c",
        &[
            (words, r#"[" \"é\\\n", "", null]"#),
            ("bool solution(int n) { return n; }", "true"),
            ("double solution(int n) { return 1.0 / n; }", "0.3333333333333333"),
        ],
    );
}

#[test]
fn pairs_are_taken_and_a_change_in_place_is_the_answer() {
    let digit = Integer { least: 0, most: 9 };
    let setting = calling("markAll", &[("S", Character, 2), ("[r, c]", digit, 2), ("n", digit, 0)]);
    let sources = [
        (
            "a.cpp",
            "#include <utility>\n#define int long long\nusing namespace std;
             void markAll(vector<string> &s, vector<pair<int, int>> at, int n, int unused = 0) {
                 for (auto p : at) s[p.first][p.second] = '0' + n; }",
        ),
        (
            "a.c",
            "void markAll(char *s[], size_t s_len, int **at, size_t at_rows, size_t at_cols, int n) {
                 for (size_t i = 0; i < at_rows; i++) s[at[i][0]][at[i][at_cols - 1]] = '0' + n; }",
        ),
        (
            "a.rs",
            "struct Solution;\nimpl Solution { fn mark_all(&self, s: &mut Vec<Vec<char>>, at: &[(usize, usize)], n: u8) {
                 for &(r, c) in at { s[r][c] = (b'0' + n) as char; } } }",
        ),
    ];
    for (name, text) in sources {
        let Some(built) = snippet(name, text, &setting) else { continue };
        let case = "2 2 .. 2 .. 2 2 0 1 2 1 0 7 ";
        assert_eq!(answers(&built.unwrap(), &[case], Mode::Warm(0)), [".7\n7."], "{name}");
    }
}

#[test]
fn a_signature_that_does_not_fit_says_why() {
    let (grid, narrow) = ("`A` is a list of lists of integers", "`K` runs from 0 to 1000000000000");
    let cpp =
        |head: &str| format!("#include <vector>\nusing namespace std;\nint {head} {{ return 0; }}");
    check_misfits(
        "a.cpp",
        &[
            (&cpp("solution(vector<string> a, long k)"), grid),
            (&cpp("solution(vector<vector<int>> a, int k)"), narrow),
            (&cpp("solution(vector<vector<int>> a)"), "takes 1 argument,"),
            (&cpp("solve(vector<vector<int>> a, long k)"), "write the function `solution(A, K)`"),
        ],
    );
    check_misfits(
        "a.c",
        &[
            ("int solution(char **a, int aSize, long k) { return 0; }", grid),
            ("int solution(int *a, int a_len, long k) { return 0; }", grid),
            ("int solution(int **a, int a_rows, int a_cols, int k) { return 0; }", narrow),
            ("int solution(int **a) { return 0; }", "takes 1 argument,"),
        ],
    );
    check_misfits(
        "a.rs",
        &[
            ("fn solution(a: Vec<String>, k: i64) -> i32 { 0 }", grid),
            ("fn solution(a: Box<i32>, k: i64) -> i32 { 0 }", grid),
            ("fn solution(a: Vec<Vec<i32>>, k: i32) -> i32 { 0 }", narrow),
            ("fn solution(k: i64) -> i32 { 0 }", "takes 1 argument,"),
        ],
    );
}

#[test]
fn every_shape_of_source_gives_its_answer() {
    check_shapes(&[
        (
            "clash.c",
            "#include <stdio.h>\nint read, write, fork;\nint main() { scanf(\"%d\", &read); printf(\"%d\", read); }",
        ),
        (
            "-big one.c",
            "#include <stdio.h>\nint big[30000][30000], n;\nint main() { scanf(\"%d\", &n); printf(\"%d\", big[n][n] += n); }",
        ),
        (
            "judge.c",
            "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\nputchar(getchar());\n#endif\n}",
        ),
        (
            "old.cpp",
            "#include <cstdio>\n#include <array>\nusing namespace std;\nint size;\nint main() { scanf(\"%d\", &size); printf(\"%d\", size); }",
        ),
        (
            "new.cpp",
            "#include <cstdio>\n#include <utility>\nenum class E { two = 2 };\nint main() { printf(\"%d\", std::to_underlying(E::two)); }",
        ),
        ("my file.rs", "fn solution(rows: Vec<String>) -> String { rows.len().to_string() }"),
    ]);
}

#[test]
fn a_source_that_cannot_run_says_why() {
    check_refusals(&[
        ("bad.c", "\nint solution(char **rows, int count) { return y; }", "bad.c:2:"),
        ("bad.rs", "\nfn solution(rows: Vec<String>) -> i32 { y }", "bad.rs:2:"),
        ("light.c", "int* solution(const char* grid[], size_t grid_len) {}", "no length"),
        ("other.c", "int solve(void) { return 0; }", "nothing to run"),
        ("open.c", "\nint solution(char **rows, int count) {", "open.c:2:"),
    ]);
    let asking = |dialect| setting(&BAEKJOON).in_dialect(dialect);
    assert_bad_input(Program::from_source(Path::new("a.cpp"), &asking("pypy")), "c++11, c++14");
    let Some(built) =
        snippet("a.cpp", "int main() { auto [a] = \"\"; }\nconcept;", &asking("C++11"))
    else {
        return;
    };
    assert_bad_input(built, "a.cpp:2:");
}

#[test]
fn a_compiler_that_is_too_old_is_not_the_solutions_fault() {
    let Some(built) = snippet("a.cpp", "#include <mdspan>\nint main() {}", &setting(&BAEKJOON))
    else {
        return;
    };
    match built {
        Err(Error::Workbench(why)) => {
            assert!(why.contains("too old") && why.contains("mdspan"), "{why}")
        }
        // A newer compiler has it.
        other => drop(other.unwrap()),
    }
}

#[test]
fn nothing_survives_from_one_case_to_the_next() {
    let text = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        #include <unistd.h>
        int data = 1, big[1 << 24];
        __thread int own;
        int main(void) {
            int n, *heap, far;
            scanf("%d", &n);
            heap = calloc(n, sizeof *heap);
            far = big[n]++ + heap[n - 1]++ + own++;
            if (n == 3) fclose(stdin);
            if (n == 4) exit(4);
            printf("%d %d %d", data++ + far, rand(), getpid());
        }"#;
    let Some(program) = program("state.c", text) else { return };
    let split = |cases: &[&str]| -> (Vec<_>, Vec<_>) {
        let all = answers(&program, cases, Mode::Warm(0));
        all.iter()
            .map(|it| it.rsplit_once(' ').unwrap())
            .map(|(a, b)| (a.to_owned(), b.to_owned()))
            .unzip()
    };
    let fresh = answers(&program, &["1"], Mode::Fresh).remove(0);
    let fresh = fresh.rsplit_once(' ').unwrap().0;
    let (states, processes) = split(&["1", "9000000", "1", "9000000", "5000", "5000"]);
    assert_eq!(states, [fresh; 6]);
    assert!(processes.iter().all(|id| *id == processes[0]), "not in one process: {processes:?}");
    assert_eq!(answers(&program, &["4"], Mode::Warm(0)), ["exited with code 4"]);
    // Closing a descriptor cannot be undone, so from there on each case gets a fork.
    let (states, processes) = split(&["1", "3", "1"]);
    assert_eq!(states, [fresh; 3]);
    assert_ne!(processes[1], processes[2]);
}

#[test]
fn cpp_and_rust_stay_in_one_process() {
    let cpp = "#include <iostream>\n#include <unistd.h>
        int main() { std::ios::sync_with_stdio(false); int n; std::cin >> n; std::cout << getpid(); }";
    let rust =
        "fn main() { std::io::stdin().lines().count(); println!(\"{}\", std::process::id()); }";
    for (name, text) in [("a.cpp", cpp), ("a.rs", rust)] {
        let Some(program) = program(name, text) else { continue };
        let processes = answers(&program, &["1", "2"], Mode::Warm(0));
        assert!(
            processes[0].parse::<u32>().is_ok() && processes[0] == processes[1],
            "{processes:?}"
        );
    }
}

#[test]
fn blocks_are_counted() {
    let c = "#include <stdio.h>
        int descend(int n) {
            if (n == 0) return 0;
            volatile int below = descend(n - 1);
            return below + 1;
        }
        int main(void) {
            int n;
            scanf(\"%d\", &n);
            if (n == 7)
                fputs(\"seven\", stderr);
            printf(\"%d\", descend(n));
        }";
    check_counts(program("a.c", c), 4, 11);
    check_counts(program("a.cpp", c), 4, 11);
    let rust = "fn descend(n: u32) -> u32 {
            if n == 0 { return 0; }
            std::hint::black_box(descend(n - 1)) + 1
        }
        fn main() {
            let n = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
            if n == 7 {
                eprintln!(\"seven\");
            }
            println!(\"{}\", descend(n));
        }";
    check_counts(program("a.rs", rust), 3, 8);
}

#[test]
fn only_a_line_that_never_ran_is_without_a_count() {
    let cpp = "#include <bits/stdc++.h>
        using namespace std;
        int main() {
            int n, total = 0;
            cin >> n;
            vector<int> list;
            map<int, string> names;
            for (int i = 0; i < n; i++) {
                list.push_back(i);
                names[list.at(i)] += 'x';
                if (i % 2) total += i;
                else total--;
            }
            if (total > 1000)
                cout << names[n];
            sort(list.begin(), list.end(), [](int a, int b) {
                return a > b;
            });
            cout << total << endl;
        }";
    let rust = "fn main() {
            let n: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
            let mut list = Vec::new();
            let mut total = 0;
            for i in 0..n {
                list.push(i);
                total += list[i / 2];
            }
            if total > 1000 {
                println!(\"{list:?}\");
            }
            list.sort_by_key(|&item| n - item);
            println!(\"{total} {}\", list[0]);
        }";
    for (name, text, never) in [("a.cpp", cpp, 15), ("a.rs", rust, 10)] {
        let counting = program(name, text).and_then(|it| instrumented(&it, Instrument::Counts));
        let Some(program) = counting else { continue };
        let counts = observed(&program, &["5\n"], Mode::Warm(0)).remove(0).counts;
        let ran = |site: &u32| counts.iter().any(|(counted, _)| counted == site);
        let (seen, mut unseen): (Vec<_>, Vec<_>) =
            program.lines().into_iter().partition(|(site, _)| ran(site));
        unseen.retain(|(_, line)| seen.iter().all(|(_, other)| other != line));
        let unseen: std::collections::BTreeSet<_> = unseen.iter().map(|&(_, line)| line).collect();
        assert_eq!(unseen, [never].into(), "{name}");
    }
}

#[test]
fn undefined_behaviour_is_named_with_its_line() {
    let cpp = "#include <cstdio>
        #include <vector>
        int table[4];
        int main() {
            int n, *leaked = new int[5]{};
            scanf(\"%d\", &n);
            std::vector<int> list(3);
            if (n == 1) n = list[n + 2];
            if (n == 2) n += 2147483646;
            if (n == 3) { auto first = list.begin(); list.resize(99); n = *first; }
            if (n == 4) n = table[n];
            if (n == 5) n = leaked[n];
            printf(\"%d\", n);
        }";
    let rust =
        "fn main() {\n println!(\"{}\", i32::MAX - 1 + std::io::stdin().lines().count() as i32); }";
    let faults = [
        ("1", "out-of-bounds index 3", 8),
        ("2", "signed integer overflow", 9),
        ("3", "singular iterator", 10),
        ("4", "index 4 out of bounds", 11),
        ("5", "", 12),
    ];
    let sanitized = |name, text| instrumented(&program(name, text)?, Instrument::Sanitizers);
    if let Some(program) = sanitized("my own.cpp", cpp) {
        let limits = gridfuzz_core::exec::Limits { memory_mb: 4, ..program.limits() };
        assert_eq!(printed(&program, "0", Mode::Warm(0), limits).as_deref(), Ok("0"));
        for (case, words, line) in faults {
            let fault = printed(&program, case, Mode::Warm(0), limits).unwrap_err();
            let place = format!(" at my own.cpp:{line}");
            assert!(fault.cause.contains(words) && fault.cause.ends_with(&place), "{fault:?}");
            assert!(fault.signature.ends_with(&place), "{fault:?}");
        }
    }
    if let Some(program) = sanitized("a.rs", rust) {
        assert_eq!(answers(&program, &["1\n"], Mode::Warm(0)), ["2147483647"]);
        assert_fault(
            told(&program, "1\n2", Mode::Fresh),
            Verdict::Crash,
            "a.rs:2:17: attempt to add",
        );
    }
}

#[test]
fn a_failed_assertion_names_the_users_file() {
    let text = "#include <assert.h>\nint main(void) { assert(1 > 2); }";
    let Some(program) = program("sure.c", text) else { return };
    assert_fault(on_walls(&program, Mode::Fresh), Verdict::Crash, "sure.c:2: Assertion");
}

#[test]
fn a_build_is_kept_until_a_file_that_it_read_changes() {
    let c = "#include <stdio.h>\n#include \"../my help\"\nint main(void) { printf(\"%d\", N); }";
    let rust = "mod help;\nfn main() { println!(\"{}\", help::N); }";
    let sources = [
        ("a.c", c, "my help", "#define N @"),
        ("a.rs", rust, "src/help.rs", "pub const N: u8 = @;"),
    ];
    for (name, text, helper, helper_text) in sources {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("src").join(name);
        fs::create_dir(folder.path().join("src")).unwrap();
        fs::write(&path, text).unwrap();
        let build = |number| {
            fs::write(folder.path().join(helper), helper_text.replace('@', number)).unwrap();
            let program = try_build(&path, &setting(&Conditions::UNSTATED))?.unwrap();
            assert_eq!(on_walls(&program, Mode::Fresh).unwrap(), number);
            Some(program.built.executable.program.clone())
        };
        let Some(first) = build("1") else { continue };
        assert_eq!(build("1").unwrap(), first);
        assert_ne!(build("2").unwrap(), first);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn the_time_of_two_threads_is_their_sum() {
    let text = "#include <pthread.h>\n#include <time.h>
        void *spin(void *none) {
            for (struct timespec used = {0}; used.tv_nsec < 1e8;) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
            return none;
        }
        int main(void) { pthread_t other; pthread_create(&other, 0, spin, 0); spin(0); pthread_join(other, 0); }";
    let Some(program) = program("two.c", text) else { return };
    for mode in [Mode::Warm(0), Mode::Fresh] {
        let limits = gridfuzz_core::exec::Limits { seconds: 0.15, ..program.limits() };
        assert_fault(printed(&program, "", mode, limits), Verdict::TimeLimit, "0.15 s");
    }
}
