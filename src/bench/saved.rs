//! A benchmark on disk. Only ratios are compared, since times belong to one machine on one day.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub puzzle: String,
    pub family: String,
    pub size: String,
    pub seeds: Vec<u64>,
    pub engine: String,
    pub ns_per_cell: f64,
    /// The plain solver's time over this engine's.
    pub ratio: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    format: u32,
    rows: Vec<Row>,
}

impl Saved {
    pub fn text(rows: &[Row]) -> String {
        format!("{:#}\n", serde_json::json!(Saved { format: FORMAT, rows: rows.to_vec() }))
    }

    pub fn read(path: &Path) -> Result<Saved> {
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        let file = File::open(path).map_err(|cause| refuse(cause.to_string()))?;
        let saved: Saved = serde_json::from_reader(BufReader::new(crate::grid::decoded(file)))
            .map_err(|cause| refuse(format!("not a saved benchmark: {cause}")))?;
        match saved.format {
            FORMAT => Ok(saved),
            other => Err(refuse(format!("it has format {other}; this gridfuzz reads {FORMAT}"))),
        }
    }

    /// The saved ratio for the same engine on the same grids.
    pub fn ratio(&self, row: &Row) -> Option<f64> {
        fn key(row: &Row) -> impl PartialEq {
            (&row.puzzle, &row.family, &row.size, &row.seeds, &row.engine)
        }
        self.rows.iter().find(|saved| key(saved) == key(row)).map(|saved| saved.ratio)
    }

    /// A line about the row, if it is slower than it was by more than `percent`.
    pub fn slowdown(&self, row: &Row, percent: u16) -> Option<String> {
        let Row { puzzle, family, engine, ratio, .. } = row;
        let before =
            self.ratio(row).filter(|before| before / ratio > 1.0 + f64::from(percent) / 100.0)?;
        Some(format!("slower: {puzzle} {family}, {engine}: {before:.2}× before, {ratio:.2}× now\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_ratio_that_falls_past_the_tolerance_is_a_slowdown() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bench-format-1.json");
        let saved = Saved::read(Path::new(path)).unwrap();
        let before = &saved.rows[0];
        let now = |ratio, ns_per_cell| Row { ratio, ns_per_cell, ..before.clone() };
        assert_eq!(before.ratio, 1000.0);
        assert_eq!(saved.slowdown(&now(780.0, 1e6), 30), None);
        assert_eq!(saved.slowdown(&now(5000.0, 1e6), 30), None);
        assert_eq!(
            saved.slowdown(&now(760.0, 0.0), 30).unwrap(),
            "slower: piper snake, packed: 1000.00× before, 760.00× now\n"
        );
        assert_eq!(saved.ratio(&Row { size: "2x2".into(), ..before.clone() }), None);
    }
}
