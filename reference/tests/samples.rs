//! The references against answers that are known from outside them.

use gridfuzz_reference::{light, piper, ricochet};

fn rows(grid: &str) -> Vec<&[u8]> {
    grid.split(' ').map(str::as_bytes).collect()
}

#[test]
fn light_samples() {
    assert_eq!(light(&rows("SL LR")), [16]);
    assert_eq!(light(&rows("S")), [1, 1, 1, 1]);
    assert_eq!(light(&rows("R R")), [4, 4]);
    assert_eq!(light(&rows("S S")), [1, 1, 1, 1, 2, 2]);
    assert_eq!(light(&rows("L")), [4]);
    assert_eq!(light(&rows("LL LL")), [4, 4, 4, 4]);
}

#[test]
fn ricochet_samples() {
    assert_eq!(ricochet(&rows("...D..R .D.G... ....D.D D....D. ..D....")), Some(7));
    assert_eq!(ricochet(&rows(".D.R .... .G.. ...D")), None);
    assert_eq!(ricochet(&rows("DD. ..D .RG")), Some(1));
    assert_eq!(ricochet(&rows("R.. .G. ...")), None);
    assert_eq!(ricochet(&rows("R.G ... ...")), Some(1));
}

#[test]
fn piper_samples() {
    assert_eq!(piper(&rows("DLLL DRLU RRRU")), 2);
    assert_eq!(piper(&rows("DLDL RLRL")), 2);
    assert_eq!(piper(&rows("DLLL DLLU RRRU")), 1);
    assert_eq!(piper(&rows("DLLL DRLU RRRU RRRU")), 2);
}

#[test]
fn the_judges_largest_grids_finish() {
    assert_eq!(light(&[&[b'L'; 500][..]; 500]), [4; 250_000]);

    let pairs = b"RL".repeat(500);
    assert_eq!(piper(&[&pairs[..]; 1000]), 500_000);

    let mut board = [[b'.'; 100]; 100];
    (board[0][0], board[99][99]) = (b'R', b'G');
    assert_eq!(ricochet(&board.each_ref().map(|row| &row[..])), Some(2));
}
