//! What holds for every language, and for a command.

use gridfuzz_core::exec::Mode;
use gridfuzz_core::judge::Judge;
use gridfuzz_core::verdict::Verdict;

use super::limits::ProcessLimits;
use super::testing::{
    self, BAEKJOON, assert_bad_input, assert_fault, on_walls, setting, told, try_build,
};
use super::*;

#[test]
fn a_file_that_is_no_source_says_why() {
    let build = |name| Program::from_source(Path::new(name), &setting(&BAEKJOON));
    assert_bad_input(build("solution.hs"), "unknown language");
    assert_bad_input(build("missing.py"), "cannot read missing.py");
}

#[test]
fn each_judge_has_its_own_limits_and_names_only_languages_that_exist() {
    let limits = |judge: Option<&str>, file: &str| {
        let judge = judge.map(|name| Judge::find(name).unwrap());
        let setting = setting(&Conditions { judge, seconds: Some(2.0), ..Conditions::UNSTATED });
        let (language, _) = languages::of(Path::new(file), None).unwrap();
        let limits = setting.limits(language, &setting.variant(language, None)).unwrap();
        (limits.seconds, limits.memory_mb, limits.stack_mb())
    };
    assert_eq!(limits(None, "a.cpp"), (2.0, 2048, Some(512)));
    assert_eq!(limits(Some("AtCoder"), "a.cpp"), (2.0, 1024, Some(1024)));
    assert_eq!(limits(Some("codeforces"), "a.cpp"), (2.0, 256, Some(256)));
    assert_eq!(limits(Some("codeforces"), "a.java"), (2.0, 256, Some(64)));
    assert_eq!(limits(Some("kattis"), "a.kt"), (2.0, 1024, Some(64)));
    assert_eq!(limits(Some("programmers"), "a.cpp"), (2.0, 2048, Some(8)));
    assert_eq!(limits(Some("baekjoon"), "a.js"), (8.0, 2048, Some(64)));

    let names = languages::all().flat_map(|each| [&each.name].into_iter().chain(each.dialects));
    let names: Vec<_> = names.map(|name| name.to_lowercase()).collect();
    for terms in gridfuzz_core::judge::JUDGES.iter().flat_map(|judge| judge.terms) {
        assert!(terms.languages.iter().all(|it| names.contains(&it.to_string())), "{terms:?}");
    }
}

#[test]
fn a_tool_gets_its_arguments_and_its_folder_stays_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let checker =
        "import sys, helper\nopen('log', 'w')\nprint(sys.argv[1:], input())\nsys.exit(helper.CODE)";
    std::fs::write(folder.path().join("checker.py"), checker).unwrap();
    std::fs::write(folder.path().join("helper.py"), "CODE = 1").unwrap();
    let Some(tool) = try_build(&folder.path().join("checker.py"), &setting(&BAEKJOON)) else {
        return;
    };
    let tool = tool.unwrap();
    // The second time, it is warm.
    for _ in 0..2 {
        let run = tool.run_tool(&["a b".as_ref()], b"text").unwrap();
        let seen = (run.code, run.fault, &*run.stdout, &*run.stderr);
        assert_eq!(seen, (Some(1), None, "['a b'] text\n", ""));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_command_runs_as_written() {
    let command = |text| Program::from_command(text, &setting(&BAEKJOON));
    assert_eq!(on_walls(&command("head -n '1'").unwrap(), Mode::Warm(0)).unwrap(), "2 3");
    let spinning_child = command("sh -c '(while :; do :; done); true'").unwrap();
    assert_fault(told(&spinning_child, "loop", Mode::Fresh), Verdict::TimeLimit, "CPU time");
    assert_bad_input(command("./no-such-program"), "no such program");
    assert_bad_input(command("echo 'open"), "unclosed quote");
    assert_bad_input(command(" "), "empty");
}

#[test]
fn our_own_size_is_not_charged_to_a_child() {
    let _ballast = std::hint::black_box(vec![1_u8; 128 << 20]);
    let program = Program::from_command("cat", &setting(&BAEKJOON)).unwrap();
    let run = testing::observed(&program, &["1"], Mode::Fresh).remove(0);
    assert!(run.peak_bytes < 32 << 20, "{run:?}");
}

#[test]
fn a_flag_is_final_and_the_judge_is_generous() {
    let (java, _) = languages::of(Path::new("Main.java"), None).unwrap();
    let terms = gridfuzz_core::judge::BAEKJOON.terms(java.name, None);
    let resolve = |flags| super::limits::resolve(&BAEKJOON, terms, java, &flags);
    assert_eq!(
        resolve(Overrides::default()).unwrap(),
        Limits { seconds: 7.0, memory_mb: 208, stack_kb: Some(512 << 10) }
    );
    assert_eq!(
        resolve(Overrides {
            seconds: Some(1.0),
            memory_mb: Some(64),
            stack_mb: Some(256),
            language: None
        })
        .unwrap(),
        Limits { seconds: 1.0, memory_mb: 64, stack_kb: Some(256 << 10) }
    );
    assert!(resolve(Overrides { seconds: Some(f64::NAN), ..Overrides::default() }).is_err());
    assert!(resolve(Overrides { memory_mb: Some(u64::MAX), ..Overrides::default() }).is_err());
}

#[test]
fn a_tool_that_refuses_by_an_assertion_stays_warm() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("validator.py");
    std::fs::write(&path, "import os\nassert False, os.getppid()").unwrap();
    let Some(tool) = try_build(&path, &setting(&BAEKJOON)) else { return };
    let tool = tool.unwrap();
    let causes = [(); 3].map(|()| tool.run_tool(&[], b"").unwrap().fault.unwrap().cause);
    // The first run is in a new process, whose parent is not the worker.
    assert!(causes[0] != causes[1] && causes[1] == causes[2], "{causes:?}");
}
