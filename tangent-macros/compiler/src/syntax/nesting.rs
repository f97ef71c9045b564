//! Refuses an item that nests so deeply that parsing it would overflow the compiler's stack.
//!
//! It works on tokens, where `a + b + c` is flat, so it counts each operator of a chain as a level.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

/// An unoptimised build of this crate overflows rustc's stack not far beyond this.
const LIMIT: usize = 600;
/// These take several frames of the parser, where an operator takes one.
const BRACKET: usize = 5;
const ELSE: usize = 3;
const DOT: usize = 2;

pub fn check(tokens: TokenStream) -> syn::Result<()> {
    let problem = "this nests too deeply for `#[grad]`, past 120 brackets, or some hundreds of operators in one expression\n\
                   help: compute parts of it in `let`s, or in `#[grad]` functions of their own";
    too_deep(tokens, 0, LIMIT).map_or(Ok(()), |span| Err(syn::Error::new(span, problem)))
}

/// The same for [`super::offline`], which has a larger stack.
pub fn fits_offline(tokens: TokenStream) -> bool {
    too_deep(tokens, 0, super::offline::HEADROOM * LIMIT).is_none()
}

fn too_deep(tokens: TokenStream, outer: usize, limit: usize) -> Option<Span> {
    let (mut depth, mut follows_block) = (outer, false);
    for token in tokens {
        let is_block = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let may_start = std::mem::replace(&mut follows_block, is_block);
        depth = match &token {
            TokenTree::Punct(punct) if ",;".contains(punct.as_char()) => outer,
            TokenTree::Punct(punct) if punct.as_char() == '.' => depth + DOT,
            TokenTree::Punct(punct) if !":#'".contains(punct.as_char()) => depth + 1,
            TokenTree::Ident(word) if word == "else" => depth + ELSE,
            _ if may_start => outer,
            _ => depth,
        };
        if depth > limit {
            return Some(token.span());
        }
        if let TokenTree::Group(group) = token
            && let Some(span) = too_deep(group.stream(), depth + BRACKET, limit)
        {
            return Some(span);
        }
    }
    None
}

#[test]
fn depth_is_refused_and_length_is_not() {
    let passes = |text: String| check(text.parse().unwrap()).is_ok();
    assert!(passes("if a > b { c += 1; } ".repeat(1000) + &"let a = b.c + d;".repeat(1000)));
    assert!(passes("(".repeat(100) + "a" + &")".repeat(100)));
    assert!(!passes("(".repeat(200) + "a" + &")".repeat(200)));
    assert!(!passes("a + ".repeat(1000)));
    assert!(!passes("if a {} else ".repeat(300)));
}
