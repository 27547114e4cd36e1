//! A program that checks a rule which constraints cannot state. It reads an input, and accepts it
//! by exiting with 0, or with 42 as on Kattis.

use std::sync::Arc;

use gridfuzz_core::puzzle::Validator;
use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::words::excerpt;
use gridfuzz_input::{Format, Input};

use crate::program::{ACCEPTING_CODES, Program, is_an_assertion};

pub(super) struct ValidatorProgram {
    pub program: Program,
    pub format: Arc<dyn Format>,
}

impl Validator for ValidatorProgram {
    /// A failed assertion turns the input down too, but any other crash is an error, since it
    /// may be a bug in the validator that would hide inputs from the solution.
    fn objection(&self, input: &Input) -> Result<Option<String>> {
        let run = self.program.run_tool(&[], self.format.text(input).as_bytes())?;
        let message = match run.fault {
            None if run.code.is_some_and(|code| ACCEPTING_CODES.contains(&code)) => {
                return Ok(None);
            }
            None => run.stderr + &run.stdout,
            Some(fault) if is_an_assertion(&fault.cause) => fault.cause,
            Some(fault) => {
                return Err(Error::Workbench(format!(
                    "the validator failed: {}\nto turn an input down, exit with a code other than 0 and 42",
                    fault.cause
                )));
            }
        };
        let what = self.format.nouns().input;
        Ok(Some(format!("the validator turns the {what} down: {}", excerpt(&message))))
    }
}
