//! `let source = if .. { a } else { b }; rest..` gets a copy of the rest in each branch, where the borrow is one place.
//!
//! A borrow that may be either would need a derivative of its own, which costs the length of what it borrows.

use super::queries::names_a_place;
use super::{Lower, Val};
use crate::analysis::bound_by;
use crate::ir::{SeqKind, Ty};
use quote::quote;
use syn::{Expr, parse_quote_spanned};

/// How many copies of a statement the choices around it may make together.
const MAX_COPIES: usize = 4;
const MAX_NAMES: usize = 300;

/// What the branches of an `if` or a `match` hold.
#[derive(Default)]
struct Branches<'a> {
    places: Vec<&'a mut Expr>,
    /// The names that their patterns bind.
    bound: Vec<String>,
}

impl<'a> Branches<'a> {
    /// False if a branch does more than name a place, or if the temporaries of a call would last through it.
    fn add(&mut self, choice: &'a mut Expr) -> bool {
        match choice {
            Expr::Paren(inner) => self.add(&mut inner.expr),
            Expr::Block(block) => block.label.is_none() && self.add_lone(&mut block.block),
            Expr::If(syn::ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. }) => {
                self.add_condition(cond) && self.add_lone(then_branch) && self.add(otherwise)
            }
            Expr::Match(it) => {
                !has_call(&it.expr)
                    && it.arms.iter_mut().all(|arm| {
                        self.bound.extend(bound_by(&arm.pat));
                        arm.guard.iter().all(|(_, guard)| self.add_condition(guard))
                            && self.add(&mut arm.body)
                    })
            }
            place => names_a_place(place).then(|| self.places.push(place)).is_some(),
        }
    }

    fn add_lone(&mut self, block: &'a mut syn::Block) -> bool {
        if let [syn::Stmt::Expr(tail, None)] = &mut block.stmts[..] { self.add(tail) } else { false }
    }

    fn add_condition(&mut self, condition: &Expr) -> bool {
        match condition {
            Expr::Let(it) => {
                self.bound.extend(bound_by(&it.pat));
                !has_call(&it.expr)
            }
            Expr::Binary(it) => self.add_condition(&it.left) && self.add_condition(&it.right),
            _ => true,
        }
    }
}

fn has_call(expr: &Expr) -> bool {
    match crate::syntax::bare(expr) {
        Expr::Binary(it) => has_call(&it.left) || has_call(&it.right),
        Expr::Lit(_) => false,
        other => !names_a_place(other),
    }
}

impl Lower<'_> {
    pub(super) fn with_chosen_borrow(
        &mut self,
        statements: &[syn::Stmt],
        expected: Option<&Ty>,
    ) -> Option<Val> {
        let [syn::Stmt::Local(local), rest @ ..] = statements else { return None };
        let init = local.init.as_ref().filter(|it| it.diverge.is_none())?;
        matches!(crate::syntax::bare(&init.expr), Expr::If(_) | Expr::Match(_)).then_some(())?;
        let (pattern, written) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, self.signature.types.of(&typed.ty)),
            other => (other, self.type_of(&init.expr)),
        };
        let Ty::Ref { mutable: false, to } = written else { return None };
        let is_long = (to.is_seq() || to.record().is_some()) && !to.is_plain_data() && !to.is_ref();
        let mut choice = is_long.then(|| (*init.expr).clone())?;
        let mut branches = Branches::default();
        branches.add(&mut choice).then_some(())?;
        // A closure or an iterator could not come out of a branch.
        let ends_in_data =
            matches!(rest.last(), Some(syn::Stmt::Expr(Expr::Index(_) | Expr::Binary(_), None)));
        let (rest, copies) = (quote!(#(#rest)*), self.copies * branches.places.len());
        // The text has the names in format strings too.
        let text = rest.to_string();
        let names: Vec<_> =
            text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty()).collect();
        let is_shadowed = |name: &str| branches.bound.iter().any(|it| it.trim_start_matches("r#") == name);
        let is_slice = matches!(*to, Ty::Seq(SeqKind::Slice, _));
        // Without a written type, a branch on its own would miss a coercion to the type of the others.
        let keeps_its_type = is_slice
            || matches!(local.pat, syn::Pat::Type(_))
            || branches.places.iter().all(|it| self.type_of(it) == Ty::reference(false, (*to).clone()));
        let is_fit = keeps_its_type
            && matches!(pattern, syn::Pat::Ident(it) if it.mutability.is_none() && it.by_ref.is_none())
            && self.mentions_varying(&init.expr)
            && (expected.is_none_or(Ty::is_scalar) || ends_in_data)
            && (1..=MAX_COPIES).contains(&copies)
            && names.len() <= MAX_NAMES
            && !names
                .iter()
                .any(|it| is_shadowed(it) || ["checkpoint", "const", "fn", "impl", "use"].contains(it));
        is_fit.then_some(())?;
        for place in branches.places {
            let written = &local.pat;
            let binding = if is_slice { quote!(#pattern = &(#place)[..]) } else { quote!(#written = #place) };
            *place = parse_quote_spanned!(self.span=> { let #binding; #rest });
        }
        let outer = std::mem::replace(&mut self.copies, copies);
        let value = match crate::syntax::bare(&choice) {
            Expr::If(choice) => Some(self.if_expr(choice, expected)),
            Expr::Match(choice) => Some(self.match_expr(choice, expected)),
            _ => None,
        };
        self.copies = outer;
        value
    }
}
