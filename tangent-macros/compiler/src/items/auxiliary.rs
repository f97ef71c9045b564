//! The option `aux`: a result that is a scalar beside extras, which no entry point differentiates.
//!
//! Extras of a named type are wrapped in `tangent::constant`, so that the type needs no derive. Their adjoint is
//! then `Inert`, so a differentiated caller that expects their derivatives does not compile.

use crate::syntax::written_types::{bare, constructor, result_of};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Pat, Stmt, Type, parse_quote, parse_quote_spanned};

#[derive(Clone)]
pub struct Extras {
    pub scalar: Type,
    pub extras: Type,
    /// [`hold`] has been applied.
    pub is_held: bool,
}

impl Extras {
    pub fn of(sig: &syn::Signature) -> syn::Result<Extras> {
        let result = result_of(&sig.output);
        let (name, arguments) = constructor(&result).unwrap_or_default();
        let pair =
            if name == "Option" || name == "Result" { arguments.first().copied() } else { Some(&result) };
        match pair.map(bare) {
            Some(Type::Tuple(pair)) if pair.elems.len() == 2 => {
                Ok(Extras { scalar: pair.elems[0].clone(), extras: pair.elems[1].clone(), is_held: false })
            }
            _ => {
                let problem =
                    "with `aux` the result is a pair, `(scalar, extras)`, or an `Option` or `Result` of one";
                Err(Error::new_spanned(&sig.output, problem))
            }
        }
    }
}

/// Makes the extras of each pair that `body` returns constant.
pub fn hold(body: &mut Block) {
    let mut hold = Hold { named: Vec::new() };
    hold.visit_block_mut(body);
    hold.tail(body, false);
    let tokens = body.to_token_stream();
    // A variable that is only returned need not carry derivatives either.
    let only_returned =
        |name: &Ident| count(tokens.clone(), name) == 1 + hold.named.iter().filter(|it| *it == name).count();
    Lets(hold.named.iter().filter(|name| only_returned(name)).collect()).visit_block_mut(body);
}

fn count(tokens: TokenStream, name: &Ident) -> usize {
    let each = |token| match token {
        TokenTree::Group(group) => count(group.stream(), name),
        TokenTree::Ident(ident) => usize::from(ident == *name),
        _ => 0,
    };
    tokens.into_iter().map(each).sum()
}

fn make_constant(expr: &mut Expr) {
    let tangent = crate::syntax::crate_name::ident(expr.span());
    *expr = parse_quote_spanned!(expr.span()=> #tangent::constant(#expr));
}

struct Hold {
    /// The variables that are returned as extras.
    named: Vec<Ident>,
}

impl Hold {
    fn tail(&mut self, block: &mut Block, is_nested: bool) {
        if let Some(Stmt::Expr(value, None)) = block.stmts.last_mut() {
            self.returned(value, is_nested);
        }
    }

    /// A pair in a branch gets a `return`, since a variable between it and the result would have no adjoint.
    fn returned(&mut self, value: &mut Expr, is_nested: bool) {
        match value {
            Expr::Block(inner) => return self.tail(&mut inner.block, true),
            Expr::Match(choice) => {
                return choice.arms.iter_mut().for_each(|arm| self.returned(&mut arm.body, true));
            }
            Expr::If(syn::ExprIf { then_branch, else_branch: Some((_, otherwise)), .. }) => {
                self.tail(then_branch, true);
                return self.returned(otherwise, true);
            }
            Expr::Call(call) if ["Ok", "Some"].contains(&&*call.func.to_token_stream().to_string()) => {
                call.args.iter_mut().for_each(|pair| self.returned(pair, false))
            }
            Expr::Tuple(pair) if pair.elems.len() == 2 => {
                if let Expr::Path(name) = &pair.elems[1] {
                    self.named.extend(name.path.get_ident().cloned());
                }
                make_constant(&mut pair.elems[1]);
            }
            _ => return,
        }
        if is_nested {
            *value = parse_quote!(return #value);
        }
    }
}

impl VisitMut for Hold {
    fn visit_expr_return_mut(&mut self, exit: &mut syn::ExprReturn) {
        visit_mut::visit_expr_return_mut(self, exit);
        exit.expr.iter_mut().for_each(|value| self.returned(value, false));
    }

    // Their `return`s are their own.
    fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

struct Lets<'a>(Vec<&'a Ident>);

impl VisitMut for Lets<'_> {
    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        visit_mut::visit_local_mut(self, local);
        let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        if let (Pat::Ident(plain), Some(init)) = (pattern, &mut local.init)
            && self.0.contains(&&plain.ident)
            && matches!(*init.expr, Expr::Struct(_))
        {
            make_constant(&mut init.expr);
        }
    }
}
