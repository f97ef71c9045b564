//! Which places the backward sweep can read for itself, in place of a record.
//!
//! In joint motion that is whatever has not changed. A pullback has only what it owns, and the arguments that
//! its caller hands it again. Whether the caller will is known at run time, from `flags`.

use crate::analysis::Stability;
use crate::autodiff::reverse::Motion;
use crate::ir::{
    Block, Expr, Function, Kind, Op, Place, Role, Root, SeqKind, Step, Stmt, Ty, Var, Vars, each_statement,
};
use crate::signature::Signature;
use crate::syntax::written_types::{any_ident, mentions};
use proc_macro2::TokenStream;
use std::collections::BTreeMap;

pub struct Handed {
    pub motion: Motion,
    stability: Stability,
    pub flags: Var,
    parameters: Vec<Var>,
    /// For each parameter, the `Option` that the pullback takes.
    pub reread: Vec<Var>,
    /// For each parameter that can be handed again, its position and what the pullback calls it.
    shared: BTreeMap<Var, (usize, Var)>,
    /// The items that inner blocks declare, which the backward sweep cannot see.
    inner_items: Vec<TokenStream>,
}

/// How the backward sweep gets at a place.
pub enum Access {
    Direct(Place),
    /// If the parameter at this position is handed again, as the root of the place.
    IfHanded(usize, Place),
}

impl Handed {
    pub fn new(
        vars: &mut Vars,
        function: &Function,
        signature: &Signature,
        motion: Motion,
        stability: Stability,
    ) -> Handed {
        let flags = vars.add("reread", Role::Support, Ty::Unknown, vars[function.result].span);
        let (mut reread, mut shared) = (Vec::new(), BTreeMap::new());
        for (at, (&var, parameter)) in function.parameters.iter().zip(&signature.parameters).enumerate() {
            let (name, span) = (vars[var].name.trim_start_matches("r#").to_owned(), vars[var].span);
            reread.push(vars.add(format!("{name}_reread"), Role::Support, Ty::Unknown, span));
            if parameter.reread && motion == Motion::Split {
                shared.insert(
                    var,
                    (at, vars.add(format!("{name}_then"), Role::Temporary, parameter.ty.clone(), span)),
                );
            }
        }
        let mut inner_items = Vec::new();
        for block in function.body.iter().flat_map(Stmt::blocks) {
            each_statement(block, &mut |stmt| {
                inner_items.extend(if let Kind::Item(code) = &stmt.kind {
                    Some(code.text.clone())
                } else {
                    None
                });
            });
        }
        Handed {
            motion,
            stability,
            flags,
            parameters: function.parameters.clone(),
            reread,
            shared,
            inner_items,
        }
    }

    /// How to get what the statement that declares `reader` saw at a place.
    pub fn access(&self, vars: &Vars, place: &Place, reader: Var) -> Option<Access> {
        // A target does not say how many references lead to it.
        if matches!(place.path[..], [Step::Deref, Step::Deref, ..])
            && place.root_var().is_some_and(|root| vars[root].target.is_some())
        {
            return None;
        }
        let (written, place) = (place, readable(vars, vars.resolve(place))?);
        let Some(root) = place.root_var() else {
            let is_hidden =
                |name: &syn::Ident| self.inner_items.iter().any(|it| is_glob(it) || mentions(it, name));
            let is_visible = |item: &syn::ExprPath| !any_ident(item, &is_hidden);
            return (!matches!(&place.root, Root::Item(item) if !is_visible(item)))
                .then_some(Access::Direct(place));
        };
        if let Some(&(at, alias)) = self.shared.get(&root) {
            return Some(Access::IfHanded(at, Place { root: Root::Var(alias), ..place }));
        }
        let can_keep = self.motion != Motion::Split
            || vars[root].ty.is_seq() && vars[root].ty.is_owned() && is_numbers(&vars[root].ty);
        // The user's own name for a slice reads better than the range that it was cut from, and shows its type.
        let is_view = |var: Var| {
            matches!(&vars[var].ty, Ty::Ref { mutable: false, to } if to.is_seq())
                && self.motion != Motion::Split
                && self.stability.is_in_view(var, reader)
                && !self.stability.is_lent(root)
        };
        let view =
            written.root_var().filter(|&var| is_view(var)).and_then(|_| readable(vars, written.clone()));
        if can_keep && self.stability.lasts(root, reader) {
            return Some(Access::Direct(view.unwrap_or(place)));
        }
        let stays = self.stability.is_settled(vars, &place, reader)
            || self.stability.field_lasts(vars, &place, reader);
        (can_keep && stays).then_some(Access::Direct(place))
    }

    /// What the pullback calls the parameters that it can be handed again. Opaque code may bind them.
    pub fn aliases(&self) -> impl Iterator<Item = Var> {
        self.shared.values().map(|&(_, alias)| alias)
    }

    pub fn parameter(&self, at: usize) -> Var {
        self.parameters[at]
    }

    pub fn flag(&self, at: usize) -> Expr {
        Expr::Read(Place::from(self.flags).then(Step::Index(Expr::Int(at as i64))))
    }

    /// Makes the pullback's name for each parameter in `used` valid, with a copy if it is not handed again.
    pub fn keep(
        &self,
        vars: &mut Vars,
        used: impl Fn(usize) -> bool,
        forward: &mut Block,
        backward: &mut Block,
    ) {
        for (&var, &(at, alias)) in self.shared.iter().filter(|(_, (at, _))| used(*at)) {
            let span = vars[var].span;
            let kept = vars.add(format!("{}_kept", vars[var].name), Role::Support, Ty::Unknown, span);
            let is_slice =
                matches!(&vars[var].ty, Ty::Ref { to, .. } if matches!(**to, Ty::Seq(SeqKind::Slice, _)));
            let keep = if is_slice && !vars.are_for_reading { Op::KeepSlice } else { Op::Keep };
            forward.insert(0, Kind::define(kept, Expr::op(keep, [self.flag(at), var.into()])).at(span));
            let holes = vec![self.reread[at].into(), Expr::borrow(false, kept)];
            backward.insert(0, Kind::define(alias, Expr::op(Op::Recall, holes)).at(span));
        }
    }
}

fn is_glob(item: &TokenStream) -> bool {
    syn::parse2::<syn::ItemUse>(item.clone()).is_ok() && item.to_string().contains('*')
}

/// The place as the backward sweep can spell it, if its indexes keep their values.
fn readable(vars: &Vars, mut place: Place) -> Option<Place> {
    for step in &mut place.path {
        match step {
            _ if step.has_only_key() => return None,
            Step::Keyed { index, .. } => *step = Step::Index(index.clone()),
            Step::Index(_) | Step::Range(..) | Step::Field(_) | Step::Deref => {}
            _ => return None,
        }
    }
    if place.root_var().is_some_and(|root| vars[root].ty.is_ref())
        && matches!(place.path[..], [Step::Deref, Step::Index(_) | Step::Range(..) | Step::Field(_), ..])
    {
        place.path.remove(0);
    }
    let is_number = |var: Var| !vars[var].mutable && vars[var].ty == Ty::Int;
    place.operands().into_iter().flat_map(Expr::mentions).all(is_number).then_some(place)
}

/// A number, or nested sequences of numbers: sure to be `Clone` and to borrow nothing.
pub fn is_numbers(ty: &Ty) -> bool {
    match ty {
        Ty::Seq(_, element) => is_numbers(element),
        other => other.is_scalar(),
    }
}
