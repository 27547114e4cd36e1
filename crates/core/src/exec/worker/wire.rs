//! The bytes between a worker and its parent.
//!
//! A broken engine may have written over anything, so reading never trusts a length.

use std::time::Duration;

use gridfuzz_input::{Format, Input};

use crate::answer::{Answer, Source, Value};
use crate::exec::Observation;
use crate::verdict::{Fault, Verdict};

const NUMBER: u8 = 0;
const LIST: u8 = 1;
const TEXT: u8 = 2;
const PANIC: u8 = 3;
const OTHER_VALUE: u8 = 4;
const DEBUG: u8 = 5;
const WRONG: u8 = 6;

fn put_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(&number.to_ne_bytes());
}

fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

fn number(rest: &mut &[u8]) -> Option<u64> {
    rest.split_off(..8)?.try_into().ok().map(u64::from_ne_bytes)
}

fn bytes<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = number(rest)?.try_into().ok()?;
    rest.split_off(..length)
}

fn text(rest: &mut &[u8]) -> Option<String> {
    bytes(rest).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

pub(super) fn put_input(out: &mut Vec<u8>, input: &Input, format: &dyn Format) {
    let start = out.len() + size_of::<u64>();
    put_number(out, 0);
    format.pack(input, out);
    let length = (out.len() - start) as u64;
    out[start - size_of::<u64>()..start].copy_from_slice(&length.to_ne_bytes());
}

/// The input may reuse the memory of `spare`.
pub(super) fn input(rest: &mut &[u8], format: &dyn Format, spare: Option<Input>) -> Option<Input> {
    format.unpack(bytes(rest)?, spare)
}

/// How many bytes the first inputs of a batch take.
pub(super) fn length_of(inputs: usize, batch: &[u8]) -> usize {
    let mut rest = batch;
    std::iter::from_fn(|| bytes(&mut rest)).take(inputs).for_each(drop);
    batch.len() - rest.len()
}

pub(super) fn put_observation(out: &mut Vec<u8>, observation: &Observation) {
    put_number(out, observation.cpu.as_nanos() as u64);
    put_number(out, observation.counts.len() as u64);
    for &(site, count) in &observation.counts {
        put_number(out, site.into());
        put_number(out, count);
    }
    match &observation.answer {
        Ok(answer) => put_answer(out, answer),
        Err(fault) => {
            out.push(if fault.answers.is_some() { WRONG } else { PANIC });
            put_number(out, fault.engine.map_or(0, |nth| nth as u64 + 1));
            put_bytes(out, fault.cause.as_bytes());
            put_bytes(out, fault.signature.as_bytes());
            fault.answers.iter().flat_map(|both| both.iter()).for_each(|it| put_answer(out, it));
        }
    }
}

fn put_answer(out: &mut Vec<u8>, answer: &Answer) {
    match &answer.value {
        Value::Integer(number) => {
            out.push(NUMBER);
            put_number(out, number.cast_unsigned());
        }
        Value::Naturals(list) => {
            out.push(LIST);
            put_number(out, 4 * list.len() as u64);
            out.extend(list.iter().flat_map(|number| number.to_ne_bytes()));
        }
        Value::Text(text) => {
            out.push(if answer.source == Source::Debug { DEBUG } else { TEXT });
            put_bytes(out, text.as_bytes());
        }
        other => {
            out.push(OTHER_VALUE);
            put_bytes(out, other.to_string().as_bytes());
        }
    }
}

fn answer(rest: &mut &[u8]) -> Option<Answer> {
    Some(match *rest.split_off_first()? {
        NUMBER => number(rest)?.cast_signed().into(),
        LIST => {
            let words = bytes(rest)?.as_chunks().0.iter();
            words.map(|&word| u32::from_ne_bytes(word)).collect::<Vec<_>>().into()
        }
        TEXT => text(rest)?.into(),
        DEBUG => Answer::debugged(text(rest)?),
        OTHER_VALUE => Value::parse(&text(rest)?)?.into(),
        _ => return None,
    })
}

pub(super) fn observation(rest: &mut &[u8]) -> Option<Observation> {
    let cpu = Duration::from_nanos(number(rest)?);
    let counts = (0..number(rest)?).map(|_| Some((number(rest)? as u32, number(rest)?)));
    let counts = counts.collect::<Option<_>>()?;
    let answer = match *rest.first()? {
        PANIC | WRONG => {
            let is_wrong = *rest.split_off_first()? == WRONG;
            let engine = (number(rest)? as usize).checked_sub(1);
            let verdict = if is_wrong { Verdict::WrongAnswer } else { Verdict::Crash };
            let fault = Fault::new(verdict, text(rest)?).signed(text(rest)?);
            let answers = if is_wrong { Some([answer(rest)?, answer(rest)?].into()) } else { None };
            Err(Fault { engine, answers, ..fault })
        }
        _ => Ok(answer(rest)?),
    };
    Some(Observation { counts, ..Observation::new(answer, cpu) })
}
