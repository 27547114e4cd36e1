//! The streams of the families: one for each class of sizes.

use gridfuzz_input::Size;
use gridfuzz_input::generate::{Choices, Domain, Rung};

use super::Planned;
use super::draws::{BareSizes, Draws};
use crate::run::{Room, Run, Sequence};

const MIDDLING_SHARE: f64 = 120.0;
/// Most faults that such inputs show at all, they show within this many cases.
const HEAD_START: u64 = 200;
const SHARE_OF_A_CLASS: f64 = 8.0;
const SHARE_OF_THE_LARGEST: f64 = 24.0;

/// The classes of strips beyond the bounds, by their most cells.
const STRIPS: [usize; 2] = [40_000, 2_000_000];
/// A strip of this size has the longest side for its cost, without being a mere line.
const RIBBON: Size = Size::new(2, 250_000);
/// Each class beyond the bounds has this share, and this many times a family's cells in its plan.
const SHARE_BEYOND: f64 = 4.0;
const FAMILIES_BEYOND: usize = 75;

pub(super) fn streams(run: &Run) -> Vec<Planned> {
    let (domain, tuning) = (&run.evaluator.puzzle.domain, &run.tuning);
    // The first two families have no shape. A family that the user wrote is worth trying early too.
    let shapeless = [0, 0, 0, 1].iter().filter_map(|&nth| tuning.families.get(nth));
    let everyday: Vec<_> =
        shapeless.chain(tuning.families.iter().filter(|it| it.is_own())).collect();
    let judged = Some(Rung::Exactly(run.bounds.clamp(domain.limits().largest())));
    // Under a bound on the product of the sides, a thin grid may be as large as any.
    let [full, thin] = [run.bounds.largest(), Size::new(1, run.bounds.largest().cols)]
        .map(|size| domain.fit(size, &run.bounds));
    let is_thin_and_full =
        |rung| rung == Some(Rung::Thin) && thin != full && 2 * thin.cells() > full.cells();
    // Against the clock, inputs with large bare sizes get a stream of their own, since they may be
    // far dearer than their few values suggest.
    let has_bare_sizes = domain.has_bare_sizes();
    let is_kept_apart = has_bare_sizes && run.clock().is_some() && run.settings.max_size.is_none();
    let bare_sizes = |rung| match run.settings.max_size {
        Some(most) if has_bare_sizes => BareSizes::UpTo(most.rows.max(most.cols)),
        _ if is_kept_apart && rung != judged => BareSizes::InProportion,
        _ => BareSizes::Any,
    };
    let draws = |rung: Option<Rung>, stream: u64| Draws {
        bare_sizes: bare_sizes(rung),
        everyday: everyday.clone(),
        extremes: tuning
            .families
            .iter()
            .filter(|it| it.extreme && (rung == judged || is_thin_and_full(rung)))
            .collect(),
        domain: domain.clone(),
        families: tuning.families,
        bounds: run.bounds.clone(),
        beyond: None,
        seed: Choices::stream(run.settings.seed, stream).bits(),
        rung,
        round: 1,
    };
    let middling =
        Planned::new(draws(None, 0), 4 * tuning.rounds * tuning.family_cases, MIDDLING_SHARE);
    // A short campaign must have room for the other streams too. By the clock, so many cases could take any time.
    let head_start = match run.cases_to_make() {
        Some(cases) => HEAD_START.min(cases / 8),
        None if run.settings.time.is_some() => 0,
        None => HEAD_START,
    };
    let mut streams = vec![Planned { head_start, ..middling }];
    let ladder = Rung::ladder(&**domain, &run.bounds);
    for (nth, &rung) in (1..).zip(&ladder) {
        let (draws, is_largest) = (
            draws(Some(rung), nth),
            matches!(rung, Rung::Exactly(_)) || is_thin_and_full(Some(rung)),
        );
        let each = ((tuning.family_cells / draws.cells()) as u64).clamp(1, tuning.family_cases);
        let round = (each * tuning.families.len() as u64).max(8 * draws.extremes.len() as u64);
        let share = if is_largest { SHARE_OF_THE_LARGEST } else { SHARE_OF_A_CLASS };
        streams.push(Planned {
            is_largest,
            ..Planned::new(Draws { round, ..draws }, tuning.rounds * round, share)
        });
    }
    if is_kept_apart {
        let draws = Draws { bare_sizes: BareSizes::Apart, ..draws(None, streams.len() as u64) };
        streams.push(Planned::new(draws, 0, MIDDLING_SHARE / 2.0));
    }
    let room = run.room();
    for (nth, rung) in (streams.len() as u64..).zip(rungs_beyond(&room, &**domain)) {
        let draws =
            Draws { bounds: room.widest(), beyond: Some(room.clone()), ..draws(Some(rung), nth) };
        let (length, families) = (
            (FAMILIES_BEYOND * tuning.family_cells).div_ceil(draws.cells().max(STRIPS[0] / 2)),
            tuning.families.iter(),
        );
        // With few cases, the extreme families make sure of half of them.
        let extremes =
            families.filter(|it| it.extreme && length < 2 * tuning.families.len()).collect();
        streams.push(Planned::new(Draws { extremes, ..draws }, length as u64, SHARE_BEYOND));
    }
    streams
}

/// Strips and one square, as large as the engines take.
fn rungs_beyond(room: &Room, domain: &dyn Domain) -> Vec<Rung> {
    let cells @ 2.. = room.cells_beyond else { return Vec::new() };
    // A puzzle of squares has no strips.
    let longest = room.fit(domain, Size::new(1, cells));
    let has_strips = longest.cols > longest.rows;
    let ribbon = Size::new(RIBBON.rows, RIBBON.cols.min(cells / RIBBON.rows));
    let strips = STRIPS.map(|most| Rung::Strip(most.min(cells))).into_iter();
    let strips = strips.chain([ribbon, ribbon.transposed()].map(Rung::Exactly));
    let square = Rung::Exactly(Size::new(cells.isqrt(), cells.isqrt()));
    strips.filter(|_| has_strips).chain([square]).collect()
}
