//! The programs' grammar: Rust with placeholders.
//!
//! | Mark | Meaning |
//! |---|---|
//! | `$f` | A production of the table [`productions`] gives for that letter. |
//! | `#v` | A variable of that kind. A capital asks for a mutable one. The same mark is the same variable; a digit tells two apart. |
//! | `#v?`, `#V!` | The variable is borrowed, shared or mutably, to the end of the production. |
//! | `@v` | A new variable, which comes into scope at the next `^`. |
//! | `@@` | The sign `@` itself. |
//! | `~` | No outer variable is written, to the end of the brackets. |
//! | `\` | Nothing jumps out, to the end of the brackets. |
//! | `¬` | Nothing has a side effect, to the end of the brackets. |
//! | `§` | A number that no other side effect has. |
//!
//! The kinds of variable: `f` float, `r` reference to one, `i`, `j`, `n` index below 4, 3, 2, `v` sequence of 4, `a` `Vec` of 4,
//! `g` `Vec` that is never empty, `m` 4 by 4 matrix, `p` `Point`, `d` `Body`, `e` `Shape`, `o` `Option`, `c` closure,
//! `b` map with the key 0, `t` `VecDeque` that is never empty, `s` sequence as long as the parameter `s`, `x` index
//! into one, `w` such an index with two neighbours, `l` loop label, `k` block label, `z` private to its production.
//! These have no name: `u` inside a loop, `q` may return a float, `y` may return `None`, `h` may call generated functions.

mod edges;
mod expressions;
mod generic;
mod kernels;
mod long;
mod parallel;
mod seeds;
mod statements;
mod walks;

use expressions::*;
use statements::*;

/// The productions that end the recursion, the others, and what shrinking puts in their place.
pub fn productions(symbol: char) -> (&'static str, &'static str, &'static str) {
    match symbol {
        'f' => (FLOAT_LEAVES, FLOATS, "y0"),
        'b' => ("#i < 2\n#f > 0.3\n#v[$i] < #f", CONDITIONS, "true"),
        'i' => ("0\n1\n2\n3\n#i\n#i\n#i\n#i", INDICES, "0"),
        'F' => ("#F\n#F\n(*#R)\n#V[$i]\n#V[$i]\n#P.u\n#M[$i][$i]\n#D.trail[$i]\n#D.at.w\n#G[0]", "", ""),
        'p' => ("#p\nPoint::new(#f, 0.5)\n#d.at", POINTS, "Point::new(y0, y0)"),
        'e' => ("#e\nShape::Empty\nShape::Circle(#f)", SHAPES, "Shape::Empty"),
        'o' => ("#o\nSome(#f)\nNone::<f64>", OPTIONS, "Some(y0)"),
        'a' => ("#v.to_vec()\n#a.clone()\nvec![#f; 4]", VECTORS, "x.to_vec()"),
        't' => ("#v.iter().copied()\n#g.iter().cloned()", ITERATORS, "x.iter().copied()"),
        's' => (SIMPLE_STATEMENTS, "$c\n$c\n$w\n$w\n$w", ""),
        'c' => (CONTROL, "", ""),
        'w' => (STATEMENTS, "", ""),
        'K' => (kernels::STATEMENTS, kernels::LOOPS, ""),
        'L' => (kernels::LOOPS, "", ""),
        'X' => (kernels::LEAVES, kernels::ARITHMETIC, "y0"),
        'J' => (kernels::INDICES, "", "0"),
        'W' => (long::LOOPS, "", ""),
        'C' => (walks::STATEMENTS, "", ""),
        'Y' => (long::LOCALS, "", ""),
        'Z' => (long::TERMS, "", "y0"),
        'T' => (generic::LEAVES, generic::ARITHMETIC, "y0"),
        'B' => (generic::DECLARATIONS, "", ""),
        'U' => (generic::STATEMENTS, generic::CONTROL, ""),
        'E' => (edges::OPERANDS, edges::ARITHMETIC, "y0"),
        'G' => (edges::SPELLINGS, "", "y0"),
        'M' => (edges::KINKS, "", ""),
        'N' => (edges::TESTED_KINKS, "", ""),
        'H' => (edges::SHORTCUTS, "", ""),
        'V' => (edges::TAILS_AND_POLES, "", ""),
        'A' => (edges::CALLS, "", ""),
        'D' => (edges::STATEMENTS, "", ""),
        'P' => (parallel::LOOPS, "", ""),
        'S' => (parallel::SUMS, "", "y0"),
        'I' => ("$X\n$Z\n$G", "", ""),
        'O' => (seeds::CALLS, "", ""),
        'R' => (seeds::RETURNS, "", ""),
        'Q' => (EARLY_EXITS, "", ""),
        'l' => (DECLARATIONS, "", ""),
        'n' => ("0.5\n1.25\n0.75\n2.0\n1.0\n0.0", "", ""),
        _ => panic!("no production for `{symbol}`"),
    }
}
