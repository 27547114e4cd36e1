//! Reads the text that [`write`](super::write) describes. Blanks are free, except that each row of
//! a grid is a line.

use super::{Cells, GridShape, Node, Scalar, Shape};
use crate::Size;
use crate::words::{count, excerpt_of};

/// The byte at which reading stopped, and why.
type Read<T> = Result<T, (usize, String)>;

struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
    /// The main grid, and its size once it has been read.
    main: Option<(&'a GridShape, Option<Size>)>,
}

pub(super) fn read(shape: &Shape, text: &str) -> Read<Node> {
    let mut reader =
        Reader { whole: text, rest: text, main: shape.main_grid().map(|grid| (grid, None)) };
    let node = match shape {
        Shape::Tuple(parts) => {
            Node::Parts(0, parts.iter().map(|part| reader.node(part)).collect::<Read<_>>()?)
        }
        _ => reader.node(shape)?,
    };
    reader.skip_blanks();
    if reader.rest.is_empty() { Ok(node) } else { reader.expected("the end of the input") }
}

impl Reader<'_> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// Skips the blanks before the end of the line, and says whether that is next.
    fn is_at_a_lines_end(&mut self) -> bool {
        self.rest =
            self.rest.trim_start_matches(|it: char| it.is_whitespace() && !"\r\n".contains(it));
        self.rest.is_empty() || self.rest.starts_with(['\r', '\n'])
    }

    fn expected<T>(&self, what: &str) -> Read<T> {
        let found = match self.rest.lines().next() {
            None => "the input ends".into(),
            Some("") => "the line ends".into(),
            Some(line) => format!("found `{}`", excerpt_of(line, 20)),
        };
        Err((self.whole.len() - self.rest.len(), format!("expected {what}, but {found}")))
    }

    fn takes(&mut self, sign: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn sign(&mut self, sign: char) -> Read<()> {
        if self.takes(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn scalar(&mut self, scalar: &Scalar) -> Read<u128> {
        self.skip_blanks();
        let Some((code, bytes)) = scalar.parse(self.rest) else {
            return self.expected(&scalar.described());
        };
        self.rest = &self.rest[bytes..];
        Ok(code)
    }

    fn between(&mut self, least: usize, most: usize) -> Read<usize> {
        let range = Scalar::Integer {
            least: least as u128,
            last: (most - least) as u128,
            is_signed: false,
        };
        Ok(least + self.scalar(&range)? as usize)
    }

    fn node(&mut self, shape: &Shape) -> Read<Node> {
        Ok(match shape {
            Shape::Scalar(scalar) => Node::Scalar(self.scalar(scalar)?),
            Shape::Grid(grid) => Node::Grid(self.grid(grid)?.into()),
            Shape::Place => {
                let main = self.main.and_then(|(_, size)| size).filter(|size| size.cells() > 0);
                let last =
                    main.map_or([u32::MAX as usize; 2], |size| [size.rows - 1, size.cols - 1]);
                let row = self.sign('(').and_then(|()| self.between(0, last[0]))?;
                let col = self.sign(',').and_then(|()| self.between(0, last[1]))?;
                self.sign(')').map(|()| Node::Place(row, col))?
            }
            Shape::Tuple(parts) => Node::Parts(0, self.in_brackets(parts)?),
            Shape::OneOf(alternatives) => {
                let names = alternatives.iter().map(|(name, _)| name.clone()).collect();
                let chosen = self.scalar(&Scalar::Listed(names))? as usize;
                match &alternatives[chosen].1[..] {
                    [] => Node::Parts(chosen, Vec::new()),
                    parts => Node::Parts(chosen, self.in_brackets(parts)?),
                }
            }
            Shape::List(lengths, item) => {
                let mut items = self.sign('[').map(|()| Vec::new())?;
                while items.len() < *lengths.start() || !self.takes(']') {
                    if items.len() == *lengths.end() {
                        return self.expected(&format!("`]` after {}", count(items.len(), "item")));
                    }
                    items.push(self.node(item)?);
                    self.takes(',');
                }
                Node::Parts(0, items)
            }
        })
    }

    fn in_brackets(&mut self, shapes: &[Shape]) -> Read<Vec<Node>> {
        self.sign('(')?;
        let mut part = |shape| self.node(shape).inspect(|_| _ = self.takes(','));
        let parts = shapes.iter().map(&mut part).collect::<Read<_>>()?;
        self.sign(')').map(|()| parts)
    }

    fn grid(&mut self, grid: &GridShape) -> Read<Cells> {
        let any = (Size::new(0, 0), Size::new(u32::MAX as usize, u32::MAX as usize));
        let (least, most) =
            if grid.is_same_size { any } else { (grid.sizes.smallest(), grid.sizes.largest()) };
        let size =
            Size::new(self.between(least.rows, most.rows)?, self.between(least.cols, most.cols)?);
        if let Some((_, main)) = self.main.as_mut().filter(|(main, _)| std::ptr::eq(*main, grid)) {
            *main = Some(size);
        }
        let mut codes = Vec::new();
        for at in 0..size.cells() {
            if self.is_at_a_lines_end() != (at % size.cols == 0) {
                return self.expected(&format!("a line of {}", count(size.cols, "cell")));
            }
            codes.push(self.scalar(&grid.cell)?);
        }
        Ok(Cells::new(size, grid.cell.width(), codes.into_iter()))
    }
}
