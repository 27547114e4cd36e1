//! A program that judges answers, as testlib's checkers or Kattis's output validators do.

use std::fs;
use std::sync::{Arc, Mutex, OnceLock};

use gridfuzz_core::answer::Answer;
use gridfuzz_core::exec::lock;
use gridfuzz_core::puzzle::Checker;
use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::words::excerpt;
use gridfuzz_input::{Format, Input};

use crate::cleanup::Scratch;
use crate::program::{Program, is_an_assertion};

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REFUSES: i32 = 43;

#[derive(Clone, Copy)]
enum Convention {
    /// `checker INPUT OUTPUT ANSWER`.
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_FOLDER/ < OUTPUT`.
    Kattis,
}

pub(super) struct CheckerProgram {
    program: Program,
    format: Arc<dyn Format>,
    convention: OnceLock<Convention>,
    /// Folders are used again, since a tool stays warm only while its arguments are the same.
    idle_folders: Mutex<Vec<Scratch>>,
}

impl CheckerProgram {
    pub fn new(program: Program, format: Arc<dyn Format>) -> CheckerProgram {
        CheckerProgram {
            program,
            format,
            convention: OnceLock::new(),
            idle_folders: Mutex::default(),
        }
    }

    /// A checker follows Kattis's convention if, called that way, it accepts the right answer and
    /// refuses nonsense. If it accepts `expected` in neither way, the next case tries again.
    fn convention(&self, input: &str, expected: &str) -> Result<Convention> {
        if let Some(&known) = self.convention.get() {
            return Ok(known);
        }
        let code =
            |convention, output| Ok::<_, Error>(self.run(convention, input, expected, output)?.0);
        let as_kattis = code(Convention::Kattis, expected)?;
        let found = if as_kattis == Some(KATTIS_ACCEPTS)
            && code(Convention::Kattis, "? no answer ?\n")? != as_kattis
        {
            Convention::Kattis
        } else if matches!(code(Convention::Testlib, expected)?, Some(0 | KATTIS_ACCEPTS)) {
            Convention::Testlib
        } else {
            return Ok(if as_kattis == Some(KATTIS_REFUSES) {
                Convention::Kattis
            } else {
                Convention::Testlib
            });
        };
        Ok(*self.convention.get_or_init(|| found))
    }

    /// Returns the checker's exit code, which is `None` after a crash, and its message.
    fn run(
        &self,
        convention: Convention,
        input: &str,
        expected: &str,
        output: &str,
    ) -> Result<(Option<i32>, String)> {
        let idle = lock(&self.idle_folders).pop();
        let scratch = idle.map_or_else(Scratch::new, Ok)?;
        let [of_input, of_output, of_answer, feedback] =
            ["input", "output", "answer", ""].map(|name| scratch.path().join(name));
        for (path, text) in [(&of_input, input), (&of_output, output), (&of_answer, expected)] {
            fs::write(path, text).map_err(|cause| Error::cannot_write(path, cause))?;
        }
        let (paths, stdin) = match convention {
            Convention::Testlib => ([&of_input, &of_output, &of_answer], ""),
            Convention::Kattis => ([&of_input, &of_answer, &feedback], output),
        };
        let run = self.program.run_tool(&paths.map(|path| path.as_os_str()), stdin.as_bytes())?;
        let message_file = feedback.join("judgemessage.txt");
        let message = gridfuzz_input::files::text_of(&message_file).unwrap_or_default();
        let _ = fs::remove_file(message_file);
        lock(&self.idle_folders).push(scratch);
        Ok(match run.fault {
            Some(fault) => (None, fault.cause),
            None => (run.code, excerpt(&format!("{message} {} {}", run.stderr, run.stdout))),
        })
    }
}

impl Checker for CheckerProgram {
    fn objection(
        &self,
        input: &Input,
        expected: &Answer,
        actual: &Answer,
    ) -> Result<Option<String>> {
        let (text, expected) = (self.format.text(input), format!("{expected}\n"));
        let convention = self.convention(&text, &expected)?;
        match (self.run(convention, &text, &expected, &format!("{actual}\n"))?, convention) {
            ((Some(KATTIS_ACCEPTS), _), _) | ((Some(0), _), Convention::Testlib) => Ok(None),
            // testlib's wrong answer, presentation error, extra output and early end of output.
            ((Some(KATTIS_REFUSES), message), _)
            | ((Some(1 | 2 | 4 | 8), message), Convention::Testlib) => Ok(Some(message)),
            ((None, message), _) if is_an_assertion(&message) => Ok(Some(message)),
            ((code, message), _) => {
                let code = code.map(|code| format!("exit code {code}: ")).unwrap_or_default();
                let input = self.format.quote(input);
                Err(Error::Workbench(format!(
                    "the checker failed: {code}{message}\non the answer {actual:?} to {input}"
                )))
            }
        }
    }
}
