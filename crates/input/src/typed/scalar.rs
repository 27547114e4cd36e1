//! The values that one cell or one parameter may have.
//!
//! A value is held as a *code*: its index in a list, its distance from the least integer of its
//! range, or the bits of an `f64`.

use crate::generate::Choices;

/// With no more values than this, the enumeration tries every one.
const FEW: u128 = 4;

#[derive(Clone, Debug)]
pub enum Scalar {
    /// The names of the values, simplest first.
    Listed(Vec<String>),
    /// `least` is in two's complement, and `last` is the code of the greatest.
    Integer { least: u128, last: u128, is_signed: bool },
    /// `specials` are the values outside the range that may be drawn too, such as NaN.
    Float { least: f64, most: f64, is_single: bool, specials: Vec<f64> },
}

fn code_of(number: f64) -> u128 {
    if number.is_nan() { f64::NAN } else { number }.to_bits().into()
}

fn float_of(code: u128) -> f64 {
    f64::from_bits(code as u64)
}

impl Scalar {
    /// The greatest code, unless the values are floats.
    pub(super) fn last(&self) -> Option<u128> {
        match self {
            Scalar::Listed(names) => Some(names.len().saturating_sub(1) as u128),
            Scalar::Integer { last, .. } => Some(*last),
            Scalar::Float { .. } => None,
        }
    }

    /// How many bytes a code takes.
    pub fn width(&self) -> usize {
        let bytes = |last: u128| (last.max(1).ilog2() as usize / 8 + 1).next_power_of_two();
        self.last().map_or(8, bytes)
    }

    /// Whether every value is written as one character, so that a row needs no spaces.
    pub(super) fn is_characters(&self) -> bool {
        matches!(self, Scalar::Listed(names) if names.iter().all(|name| name.len() == 1))
    }

    /// The code of an integer, given in two's complement, if that is in the range.
    pub fn of_integer(&self, bits: u128) -> Option<u128> {
        match *self {
            Scalar::Integer { least, last, .. } => {
                Some(bits.wrapping_sub(least)).filter(|&code| code <= last)
            }
            _ => None,
        }
    }

    /// The code of a float, if that is allowed.
    pub fn of_float(&self, number: f64) -> Option<u128> {
        let Scalar::Float { least, most, is_single, specials } = self else { return None };
        let number = if *is_single { f64::from(number as f32) } else { number };
        let is_special = specials.iter().any(|&special| code_of(special) == code_of(number));
        (is_special || (*least..=*most).contains(&number)).then(|| code_of(number))
    }

    /// The code of a number, whether the values are integers or floats.
    pub(super) fn of_number(&self, number: i128) -> Option<u128> {
        match self {
            Scalar::Integer { is_signed: false, .. } if number < 0 => None,
            _ => self.of_integer(number as u128).or_else(|| self.of_float(number as f64)),
        }
    }

    /// The value as a whole number, as nearly as it can be. A listed value is its index.
    pub(super) fn number(&self, code: u128) -> i128 {
        match *self {
            Scalar::Listed(_) => code as i128,
            Scalar::Integer { least, is_signed: true, .. } => least.wrapping_add(code) as i128,
            Scalar::Integer { least, .. } => (least + code).try_into().unwrap_or(i128::MAX),
            Scalar::Float { .. } => float_of(code).round() as i128,
        }
    }

    pub(super) fn text(&self, code: u128) -> String {
        match self {
            Scalar::Listed(names) => names[code as usize].clone(),
            Scalar::Integer { is_signed: true, .. } => self.number(code).to_string(),
            Scalar::Integer { least, .. } => (least + code).to_string(),
            Scalar::Float { is_single: true, .. } => format!("{:?}", float_of(code) as f32),
            Scalar::Float { .. } => format!("{:?}", float_of(code)),
        }
    }

    /// The value that `text` starts with, and how many bytes it takes.
    pub(super) fn parse(&self, text: &str) -> Option<(u128, usize)> {
        let is_in_a_number = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let word = || &text[..text.bytes().take_while(is_in_a_number).count()];
        let code = match self {
            Scalar::Listed(names) => {
                let matching = (0..).zip(names).filter(|(_, name)| text.starts_with(*name));
                return matching.map(|(code, name)| (code, name.len())).max_by_key(|it| it.1);
            }
            Scalar::Integer { is_signed: true, .. } => self.of_number(word().parse().ok()?),
            Scalar::Integer { .. } => self.of_integer(word().parse().ok()?),
            Scalar::Float { is_single: true, .. } => {
                self.of_float(word().parse::<f32>().ok()?.into())
            }
            Scalar::Float { .. } => self.of_float(word().parse().ok()?),
        };
        Some((code?, word().len()))
    }

    /// What is allowed, for a message.
    pub(super) fn described(&self) -> String {
        let [least, most] = self.ends().map(|code| self.text(code));
        match self {
            Scalar::Listed(names) => format!("one of {}", crate::words::excerpt(&names.join(" "))),
            _ => format!("a number from {least} to {most}"),
        }
    }

    pub(super) fn mistake(&self) -> Option<String> {
        match self {
            Scalar::Listed(names) if names.is_empty() => {
                Some("a list or a range of values is empty".into())
            }
            Scalar::Listed(names) => {
                let mut seen = std::collections::HashSet::new();
                let is_unreadable =
                    |name: &&String| name.is_empty() || name.trim() != *name || name.contains('\n');
                let name = names.iter().find(|name| is_unreadable(name) || !seen.insert(*name))?;
                Some(format!(
                    "each listed value needs a `Debug` text of its own, on one line, and {name:?} is not"
                ))
            }
            Scalar::Float { least, most, .. } if !(least.is_finite() && most.is_finite()) => Some(
                "a range of floats has finite ends; `with_infinities` and `with_nan` add the rest"
                    .into(),
            ),
            Scalar::Float { least, most, .. } if least > most => {
                Some("a range of values is empty".into())
            }
            _ => None,
        }
    }

    /// The least and the greatest value.
    pub(super) fn ends(&self) -> [u128; 2] {
        match self {
            Scalar::Float { least, most, .. } => [*least, *most].map(code_of),
            _ => [0, self.last().unwrap_or(0)],
        }
    }

    /// The value that shrinking moves towards: the first that is listed, or the nearest to zero.
    pub(super) fn plainest(&self) -> u128 {
        let [least, most] = self.ends();
        self.of_number(0).unwrap_or(if self.is_negative(least) { most } else { least })
    }

    fn is_negative(&self, code: u128) -> bool {
        match self {
            Scalar::Float { .. } => float_of(code) < 0.0,
            _ => self.number(code) < 0,
        }
    }

    /// How far a value is from the plainest. A negative number ranks just after its opposite, and a
    /// float with fewer significant bits ranks before every float with more. Of two with as many, the
    /// one whose size is nearer to 1 is first.
    pub(super) fn rank(&self, code: u128) -> u128 {
        let distance = match self {
            _ if code == self.plainest() => return 0,
            Scalar::Float { .. } => match float_of(code).abs() {
                size if !size.is_finite() => 1 << 72,
                size if size.fract() == 0.0 && size < 1e15 => (size as u128).max(1),
                size => {
                    let (exponent, fraction) = (size.to_bits() >> 52, size.to_bits() << 12);
                    let bits = 65 - fraction.trailing_zeros();
                    u128::from(bits) << 64
                        | u128::from(exponent.abs_diff(1023) << 52 | fraction >> 12)
                }
            },
            _ => code.abs_diff(self.plainest()),
        };
        // The ranks of all values of an input are added up, so the largest are scaled down.
        let distance = if distance >> 80 == 0 { distance } else { (1 << 80) + (distance >> 48) };
        2 * distance - u128::from(!self.is_negative(code))
    }

    /// The value so many steps away, if there is one. A step between floats is 1.
    pub(super) fn shifted(&self, code: u128, steps: i128) -> Option<u128> {
        match self.last() {
            Some(last) => code.checked_add_signed(steps).filter(|&code| code <= last),
            None => self.of_float(float_of(code) + steps as f64),
        }
    }

    /// Simpler values to try in its place, the simplest first.
    pub(super) fn simpler(&self, code: u128) -> Vec<u128> {
        let plainest = self.plainest();
        let small = [0, 1, -1, 2, -2, 3].map(|steps| self.shifted(plainest, steps));
        let mut codes: Vec<u128> = small.into_iter().flatten().collect();
        codes.extend(self.number(code).checked_neg().and_then(|it| self.of_number(it)));
        if self.last().is_some() {
            let halvings = (1..u128::BITS).map(|bits| code.abs_diff(plainest) >> bits);
            let moved = |step| if code > plainest { code - step } else { code + step };
            codes.extend(halvings.take_while(|&step| step > 0).map(moved));
        } else {
            let number = float_of(code);
            let whole = (1..53).map(|bits| number - (number / 2_f64.powi(bits)).trunc());
            let coarse = (0..52).rev().map(|bits| float_of(code >> bits << bits));
            let others = [
                0.5,
                2.0 * number,
                number / 2.0,
                number.fract(),
                number.trunc(),
                number.round(),
                number.abs(),
                number.abs().sqrt().trunc(),
            ];
            codes.extend(
                others.into_iter().chain(whole).chain(coarse).filter_map(|it| self.of_float(it)),
            );
            codes.extend(self.ends());
        }
        codes.retain(|&other| self.rank(other) < self.rank(code));
        codes.sort_by_key(|&code| (self.rank(code), code));
        codes.dedup();
        codes
    }

    /// The values that the enumeration tries, simplest first, and whether those are all.
    pub(super) fn telling(&self) -> (Vec<u128>, bool) {
        let is_complete = matches!(self, Scalar::Listed(names) if names.len() <= 16)
            || self.last().is_some_and(|last| last < FEW);
        let mut codes: Vec<u128> = match self.last().filter(|_| is_complete) {
            Some(last) => (0..=last).collect(),
            None => {
                let near = [0, 1, -1].map(|steps| self.shifted(self.plainest(), steps));
                near.into_iter().flatten().chain(self.ends()).chain(self.specials()).collect()
            }
        };
        codes.sort_by_key(|&code| (self.rank(code), code));
        codes.dedup();
        (codes, is_complete)
    }

    fn specials(&self) -> Vec<u128> {
        match self {
            Scalar::Float { specials, .. } => specials.iter().copied().map(code_of).collect(),
            _ => Vec::new(),
        }
    }

    /// Every value of the range is as likely as any other.
    pub(super) fn uniform(&self, choices: &mut Choices) -> u128 {
        match (self, self.last()) {
            (Scalar::Float { least, most, .. }, _) => {
                let share = choices.fraction();
                let number = least * (1.0 - share) + most * share;
                self.of_float(number).unwrap_or(code_of(*least))
            }
            (_, Some(last)) if last < u32::MAX.into() => choices.below(last as usize + 1) as u128,
            (_, last) => {
                let bits = u128::from(choices.bits()) << 64 | u128::from(choices.bits());
                last.and_then(|last| last.checked_add(1)).map_or(bits, |count| bits % count)
            }
        }
    }

    /// Any value, with a bias towards small ones, the ends of the range and powers of two.
    pub(super) fn biased(&self, choices: &mut Choices) -> u128 {
        let (sign, specials) = (choices.pick(&[1, 1, -1]), self.specials());
        let code = match choices.below(8) {
            _ if matches!(self, Scalar::Listed(_)) => None,
            0 | 1 => self.shifted(self.plainest(), sign * choices.below(4) as i128),
            2 => self.shifted(self.plainest(), sign * choices.below(100) as i128),
            3 => Some(choices.pick(&self.ends())),
            4 => {
                let bits = self.last().map_or(53, |last| last.max(1).ilog2().min(125) + 1);
                let power = 1_i128 << choices.below(bits as usize);
                self.of_number(sign * power + choices.pick(&[-1, 0, 1]))
            }
            5 if !specials.is_empty() => Some(choices.pick(&specials)),
            5 => self.of_float(sign as f64 * choices.pick(&[0.0, 0.1, 0.5, 1e-9, 1e-40, 1e-310])),
            _ => None,
        };
        code.unwrap_or_else(|| self.uniform(choices))
    }

    /// A value close to this one.
    pub(super) fn near(&self, code: u128, choices: &mut Choices) -> u128 {
        let steps = choices.pick(&[-1, 1]) * choices.pick(&[1, 1, 1, 2, 3, 8, 17]);
        let nudged = self.of_float(float_of(code) * (1.0 + steps as f64 * 1e-7));
        nudged.filter(|_| choices.one_in(2)).or_else(|| self.shifted(code, steps)).unwrap_or(code)
    }
}
