//! The body of a user's template, with a variable in place of each `d[..]`.

use crate::items::names::rt;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Result, parse_quote_spanned};

/// Positions count the template's parameters, so the result is 0.
pub struct Body {
    /// It assigns to the variables where the template assigns to `d[..]`.
    block: Block,
    variables: Vec<Ident>,
    /// The positions that have a `d[..]`.
    pub derived: BTreeSet<usize>,
}

/// The variable for `d[name]`.
pub fn derivative(name: &Ident) -> Ident {
    format_ident!("__d_{}", name.unraw(), span = Span::call_site().located_at(name.span()))
}

impl Body {
    pub fn new(block: &Block, names: &[Ident]) -> Result<Body> {
        let mut derived = BTreeSet::new();
        let block = syn::parse2(substitute(block.to_token_stream(), names, &mut derived)?)?;
        Ok(Body { block, variables: names.iter().map(derivative).collect(), derived })
    }

    pub fn mentions(&self, name: &Ident) -> bool {
        // A format string may capture it.
        let text = self.block.to_token_stream().to_string();
        let captures = ["}", ":"].iter().any(|end| text.contains(&format!("{{{name}{end}")));
        captures || crate::syntax::written_types::mentions(&self.block, name)
    }

    /// The position of each derivative that is assigned to, and where.
    pub fn assigned(&self) -> Vec<(usize, Span)> {
        let mut found = Vec::new();
        self.rewritten(false, &mut |at, place, _| {
            found.push((at, place.span()));
            None
        });
        found
    }

    /// The block in which assignments contribute.
    pub fn contributing(&self) -> Block {
        let rt = rt();
        self.rewritten(false, &mut |_, place, value| {
            Some(parse_quote_spanned!(value.span()=> #rt::contribute(#value, &mut #place)))
        })
    }

    pub fn as_written(&self) -> &Block {
        &self.block
    }

    /// The block in which `add` has spelled each `=`, `+=` and `-=` on an argument's derivative.
    pub fn adding(&self, add: Rewrite) -> Block {
        self.rewritten(true, &mut |at, place, value| if at == 0 { None } else { add(at, place, value) })
    }

    fn rewritten(&self, with_sums: bool, assign: Rewrite) -> Block {
        let mut block = self.block.clone();
        Assignments { variables: &self.variables, with_sums, assign }.visit_block_mut(&mut block);
        block
    }
}

/// It gets a position, a place and a value, and may give what replaces the assignment.
type Rewrite<'a> = &'a mut dyn FnMut(usize, &Expr, &Expr) -> Option<Expr>;

/// Works on tokens, so that it reaches into `vec![..]` and the like. `d[p.mass]` becomes `d[p].mass`.
fn substitute(tokens: TokenStream, names: &[Ident], derived: &mut BTreeSet<usize>) -> Result<TokenStream> {
    let mut done: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            done.push(token);
            continue;
        };
        let inner = substitute(group.stream(), names, derived)?;
        if group.delimiter() == Delimiter::Bracket && ends_in_d(&done) {
            done.pop();
            let mut inner = inner.into_iter();
            let at = match inner.next() {
                Some(TokenTree::Ident(first)) => names.iter().position(|name| *name == first),
                _ => None,
            };
            let problem = "`d[..]` takes one of the template's parameters, or a field or element of one";
            let at = at.ok_or_else(|| Error::new(group.span(), problem))?;
            derived.insert(at);
            let mut variable = derivative(&names[at]);
            variable.set_span(Span::call_site().located_at(group.span()));
            done.extend(quote!(#variable #(#inner)*));
        } else {
            let mut copy = Group::new(group.delimiter(), inner);
            copy.set_span(group.span());
            done.push(copy.into());
        }
    }
    Ok(done.into_iter().collect())
}

/// A `d` of its own, not the field in `p.d`.
fn ends_in_d(tokens: &[TokenTree]) -> bool {
    let is_dot = |token: &TokenTree| matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.');
    match tokens {
        [.., first, second, TokenTree::Ident(last)] if is_dot(second) => last == "d" && is_dot(first),
        [.., TokenTree::Ident(last)] => last == "d",
        _ => false,
    }
}

struct Assignments<'a> {
    variables: &'a [Ident],
    with_sums: bool,
    assign: Rewrite<'a>,
}

impl Assignments<'_> {
    fn position(&self, place: &Expr) -> Option<usize> {
        match place {
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Index(syn::ExprIndex { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. }) => self.position(inner),
            Expr::Path(path) => self.variables.iter().position(|variable| path.path.is_ident(variable)),
            _ => None,
        }
    }
}

impl VisitMut for Assignments<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let (place, value) = match &*expr {
            Expr::Assign(assign) => (&assign.left, (*assign.right).clone()),
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) if self.with_sums => match op {
                syn::BinOp::AddAssign(_) => (left, (**right).clone()),
                syn::BinOp::SubAssign(_) => (left, parse_quote_spanned!(right.span()=> -(#right))),
                _ => return,
            },
            _ => return,
        };
        if let Some(replacement) = self.position(place).and_then(|at| (self.assign)(at, place, &value)) {
            *expr = replacement;
        }
    }
}
