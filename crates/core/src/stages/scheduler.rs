//! Lets several streams of cases take turns, so that any prefix of a campaign is a good campaign.
//!
//! This is weighted fair queuing: the next turn goes to the stream that will then have spent the
//! least for its share. Under `--time` alone a case costs the time that it takes. Otherwise its cost
//! is reckoned from its size, so that the same seed gives the same cases on every machine.

use std::time::{Duration, Instant};

use gridfuzz_input::error::Result;

use crate::exec::{deadline, is_interrupted};
use crate::run::{Budget, Finding, Run};

/// A case costs as much again for each so many values that it has.
const VALUES_OF_A_CASE: f64 = 100.0;
/// No case is reckoned to cost more than this part of all the cases, or the largest would never run.
const DEAREST_CASE: f64 = 1.0 / 200.0;
/// A turn costs at most this part of what has been spent so far, and of the time that was asked for.
const LONGEST_TURN: [f64; 2] = [1.0 / 8.0, 1.0 / 40.0];
/// Under `--time`, a stream that is sure of a turn has had one when this part of the time is gone.
const LATEST_FIRST_TURN: f64 = 0.5;
/// Under `--time`, a turn at the largest size is cut short after this part of the time.
const LONGEST_CASE: f64 = 0.4;
/// Any other is cut short sooner: after this part of the time, but not before this long.
const LONGEST_ORDINARY_CASE: (f64, Duration) = (0.1, Duration::from_secs(1));

/// A case of up to so many values should take far less than so many seconds.
const SMALL_CASE: usize = 1000;
const SLOW_CASE: f64 = 0.25;

pub(super) trait Stream {
    /// Its weight against the other streams. It may change with what the stream has yielded.
    fn share(&self) -> f64;

    /// About how many values its next case has. None if it has no more cases.
    fn next_values(&self, run: &Run) -> Option<usize>;

    /// Runs this shard's part of up to so many cases, and says how many those were in all.
    fn take_turn(&mut self, run: &mut Run, cases: u64) -> Result<(u64, Option<Finding>)>;

    /// How many cases it has when the user sets no budget.
    fn planned_cases(&self) -> u64;

    /// How many cases the other streams get before its first.
    fn delay(&self) -> u64 {
        0
    }

    /// Whether it gets a turn however dear its cases are.
    fn is_sure_of_a_turn(&self) -> bool {
        false
    }

    /// Called when the campaign is over, however it ended.
    fn finish(&mut self, _run: &mut Run) {}
}

struct Lane {
    stream: Box<dyn Stream>,
    /// What it has cost so far, over its share.
    spent: f64,
    /// The seconds and the values of a case in its latest turn.
    pace: Option<(f64, usize)>,
}

pub(super) struct Scheduler {
    lanes: Vec<Lane>,
    /// Those of all shards.
    cases: u64,
    spent: f64,
    /// Once a turn has been cut short, time is too dear for cases that cannot be compared. Only
    /// the largest are still run for their faults alone.
    has_cut_a_turn: bool,
    /// The most seconds that a small case has taken, where its size gave no warning of that.
    surprise: f64,
}

impl Scheduler {
    pub fn new(streams: Vec<Box<dyn Stream>>, run: &Run) -> Scheduler {
        run.announce(streams.iter().map(|stream| stream.planned_cases()).sum());
        let lane = |stream| Lane { stream, spent: 0.0, pace: None };
        Scheduler {
            lanes: streams.into_iter().map(lane).collect(),
            cases: 0,
            spent: 0.0,
            has_cut_a_turn: false,
            surprise: 0.0,
        }
    }

    /// Goes on until a failure, or until this part of the user's budget is gone.
    pub fn run(&mut self, run: &mut Run, part: f64) -> Result<Option<Finding>> {
        let planned = self.lanes.iter().map(|lane| lane.stream.planned_cases()).sum::<u64>();
        let whole = run.cases_to_make().unwrap_or(planned);
        let clock = run.clock();
        loop {
            let Budget { cases, deadline, .. } = run.scheduled_part(part);
            let left = cases.saturating_sub(self.cases);
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let Some((nth, cost)) =
                self.next(run, clock, whole).filter(|_| left > 0 && !is_late && !is_interrupted())
            else {
                return Ok(None);
            };
            let longest = clock.map_or(f64::MAX, |time| time.as_secs_f64() * LONGEST_TURN[1]);
            let fewest = if clock.is_some() && self.lanes[nth].pace.is_some() {
                run.settings.jobs
            } else {
                1
            };
            let cases = ((self.spent * LONGEST_TURN[0]).min(longest) / cost) as u64;
            let cases = if clock.is_some() && self.lanes[nth].pace.is_none() { 1 } else { cases };
            let (lane, before, start) =
                (&mut self.lanes[nth], run.budget_elapsed(), Instant::now());
            let values = lane.stream.next_values(run).unwrap_or(1);
            let is_largest = lane.stream.is_sure_of_a_turn();
            let cut = clock.map(|time| start + longest_turn(time, is_largest));
            let cut = cut.into_iter().chain(run.deadline()).min();
            run.needs_answers = self.has_cut_a_turn && !is_largest;
            let turn = || lane.stream.take_turn(run, cases.max(fewest as u64).min(left));
            let turn = deadline::under(cut, turn);
            run.needs_answers = false;
            let (cases, finding) = turn?;
            self.has_cut_a_turn |=
                clock.is_some() && !is_largest && cut.is_some_and(|cut| Instant::now() >= cut);
            let seconds = run.budget_elapsed().saturating_sub(before).as_secs_f64();
            let spent = if clock.is_some() { seconds } else { cost * cases.max(1) as f64 };
            // The first turn of all has the workers to start.
            if values <= SMALL_CASE && self.cases > 0 && cases <= 1 && seconds > SLOW_CASE {
                self.surprise = self.surprise.max(seconds);
            }
            lane.pace = Some((seconds / cases.max(1) as f64, values));
            lane.spent += spent / lane.stream.share();
            (self.cases, self.spent) = (self.cases + cases, self.spent + spent);
            if finding.is_some() {
                return Ok(finding);
            }
        }
    }

    /// The lane whose turn it is, and what a case of it will cost.
    fn next(&mut self, run: &Run, clock: Option<Duration>, whole: u64) -> Option<(usize, f64)> {
        let is_short_of_time =
            |part| clock.is_some_and(|time| run.budget_elapsed() > time.mul_f64(part));
        let is_open = |lane: &Lane| {
            lane.stream.next_values(run).filter(|&it| it <= run.evaluator.stats.ceiling())
        };
        let is_due = |lane: &Lane| {
            lane.stream.delay().min(whole / 3) <= self.cases || is_short_of_time(0.25)
        };
        let has_due = self.lanes.iter().any(|lane| is_open(lane).is_some() && is_due(lane));
        // A stream that has not run yet is taken to cost as much for each value as the nearest below it.
        let foreseen = |values: usize| {
            let smaller =
                self.lanes.iter().filter_map(|lane| lane.pace).filter(|pace| pace.1 <= values);
            let (seconds, known) = smaller.max_by_key(|pace| pace.1).unwrap_or((1e-4, 1));
            let seconds = if known > SMALL_CASE { seconds } else { seconds.min(0.02) };
            (seconds * reckoned(values) / reckoned(known)).max(self.surprise)
        };
        let candidate = |(nth, lane): (usize, &Lane)| {
            let values = is_open(lane).filter(|_| is_due(lane) || !has_due)?;
            let cost = match clock {
                Some(_) => lane.pace.map_or_else(|| foreseen(values), |pace| pace.0).max(1e-7),
                None => reckoned(values).min(1.0 + DEAREST_CASE * whole as f64),
            };
            let is_owed = lane.pace.is_none()
                && lane.stream.is_sure_of_a_turn()
                && is_short_of_time(LATEST_FIRST_TURN);
            Some((if is_owed { 0.0 } else { lane.spent + cost / lane.stream.share() }, nth, cost))
        };
        let candidates = self.lanes.iter().enumerate().filter_map(candidate);
        let (_, nth, cost) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        if self.lanes[nth].pace.is_none() && self.lanes[nth].stream.delay() > 0 {
            // It joins the others where they are, and does not first make up for the wait.
            let running =
                self.lanes.iter().filter(|lane| lane.pace.is_some() && is_open(lane).is_some());
            self.lanes[nth].spent = running.map(|lane| lane.spent).reduce(f64::min).unwrap_or(0.0);
        }
        Some((nth, cost))
    }

    pub fn finish(&mut self, run: &mut Run) {
        self.lanes.drain(..).for_each(|mut lane| lane.stream.finish(run));
    }
}

fn longest_turn(time: Duration, is_largest: bool) -> Duration {
    let (longest, (part, least)) = (time.mul_f64(LONGEST_CASE), LONGEST_ORDINARY_CASE);
    if is_largest { longest } else { time.mul_f64(part).max(least).min(longest) }
}

/// The cost of a case with so many values, in tiny cases.
fn reckoned(values: usize) -> f64 {
    1.0 + values as f64 / VALUES_OF_A_CASE
}
