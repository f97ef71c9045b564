//! The mutable views of nalgebra and ndarray. Each stands for some of its array's scalars, as a `&mut` stands for its
//! target. The runtime's `libraries/windows.rs` finds which from the view's address, so only the methods' names are known here.

use super::method_names::is_of_library;
use super::queries::as_local;
use super::value::{Indexed, Iter, Markers};
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Code, Expr, Kind, Place, Step, Ty, Value, Var};
use crate::syntax::bare;
use proc_macro2::TokenStream;
use quote::quote;

const ONE: &str = "view_mut slice_mut row_mut column_mut index_axis_mut diag_mut slice_axis_mut fixed_rows_mut fixed_columns_mut \
    fixed_view_mut rows_range_mut columns_range_mut view_range_mut generic_view_mut rows_generic_mut columns_generic_mut \
    rows_with_step_mut columns_with_step_mut view_with_steps_mut row_part_mut column_part_mut as_view_mut";
/// In ndarray these take no argument, and give an iterator.
const BLOCKS: &str = "rows_mut columns_mut";
const ITERATORS: &str = "outer_iter_mut axis_iter_mut axis_chunks_iter_mut exact_chunks_mut lanes_mut row_iter_mut column_iter_mut";
/// These give a mutable view only if they are called on one.
const OF_A_VIEW: &str = "slice_move index_axis_move reversed_axes permuted_axes insert_axis remove_axis into_diag into_dyn reborrow";

/// Where the views of one array are found.
#[derive(Clone)]
struct Parent {
    /// The array that owns the scalars.
    place: Place,
    /// `None` while that is constant.
    frame: Option<Var>,
}

pub fn gives_views(call: &syn::ExprMethodCall) -> bool {
    let name = call.method.to_string();
    is_of_library(&name, ITERATORS) || is_of_library(&name, BLOCKS) && call.args.is_empty()
}

impl Lower<'_> {
    pub(super) fn is_view(&self, term: &Term) -> bool {
        term.expr.as_var().is_some_and(|var| self.views.contains(&var))
    }

    /// Whether a value would lose what it stands for if it were moved into one variable, or out of a block.
    pub(super) fn must_stay(&self, value: &Val) -> bool {
        match value {
            Val::Term(term) if self.is_view(term) => true,
            Val::Tuple(parts) if parts.iter().any(|part| self.must_stay(part)) => true,
            _ => value.is_static() || value.lends_mutably(),
        }
    }

    pub(super) fn names_view(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::MethodCall(call) => self.view_count(call) == Some(1),
            other => as_local(other)
                .and_then(|name| self.env.var(name))
                .is_some_and(|var| self.views.contains(&var)),
        }
    }

    pub(super) fn gives_several_views(&self, expr: &syn::Expr) -> bool {
        matches!(bare(expr), syn::Expr::MethodCall(call) if self.view_count(call).is_some_and(|count| count > 1))
    }

    /// How many mutable views a call gives: one, or more in a tuple.
    fn view_count(&self, call: &syn::ExprMethodCall) -> Option<usize> {
        let is = |list| is_of_library(&call.method.to_string(), list);
        match call.args.first().map(bare) {
            _ if is(ONE) || is(OF_A_VIEW) && self.names_view(&call.receiver) => Some(1),
            Some(_) if is(BLOCKS) => Some(1),
            Some(syn::Expr::Tuple(parts)) if is("multi_slice_mut multi_slice_move") => {
                Some(parts.elems.len()).filter(|&it| it > 1)
            }
            _ if is("rows_range_pair_mut columns_range_pair_mut")
                || is("split_at") && self.names_view(&call.receiver) =>
            {
                Some(2)
            }
            _ => None,
        }
    }

    pub(super) fn mutable_view(&mut self, call: &syn::ExprMethodCall) -> Option<Val> {
        let count = self.view_count(call)?;
        let (parent, value) = self.viewing(call, |call| call);
        if count == 1 {
            return Some(self.view_of(&parent, value));
        }
        let all = self.variable(Term::constant(value, Ty::Discrete));
        let part = |at| self.view_of(&parent, Expr::Read(Place::from(all).then(Step::field(at))));
        Some(Val::Tuple((0..count).map(part).collect()))
    }

    pub(super) fn mutable_views(&mut self, call: &syn::ExprMethodCall) -> Iter {
        let (parent, views) = self.viewing(call, |call| quote!(rt::libraries::views(#call)));
        let views = self.variable(Term::constant(views, Ty::Discrete));
        let count = self.settled_integer(Expr::effect(
            quote!(rt::sequence_len(__0)),
            vec![Expr::borrow(false, views)],
            self.span,
        ));
        let items = self.state("items", self.code(quote!(rt::items(__0)), vec![views.into()], Ty::Discrete));
        let indexed = Indexed::new(count, move |lower, request| {
            let text = if request.backwards { quote!(__0.at_back(__1)) } else { quote!(__0.at(__1)) };
            let item = lower.code(text, vec![Expr::borrow(true, items), request.position], Ty::Unknown);
            lower.view_of(&parent, item.expr)
        });
        Iter::Indexed(Indexed { is_mapped: true, markers: Markers::NONE.into(), ..indexed })
    }

    /// The call as opaque code, after the statement that notes where its receiver lies.
    fn viewing(
        &mut self,
        call: &syn::ExprMethodCall,
        wrap: fn(TokenStream) -> TokenStream,
    ) -> (Parent, Expr) {
        let (receiver, span) = (self.base_of(&call.receiver), self.span);
        let mut place = self.vars.resolve(&receiver);
        let outer = place.path.last().and_then(Step::window).cloned();
        place.path.truncate(place.path.len() - usize::from(outer.is_some()));
        let frame = self.vars.is_varying(&place).then(|| {
            let frame = match outer {
                Some(window) => Expr::effect(quote!(__0.frame()), vec![window], span),
                None => Expr::effect(
                    quote!(rt::libraries::frame(__0)),
                    vec![Expr::borrow(false, receiver.clone())],
                    span,
                ),
            };
            self.variable(Term::constant(frame, Ty::Discrete))
        });
        let mut holes = vec![Expr::Read(receiver.clone())];
        holes.extend(call.args.iter().map(|argument| self.constant(argument).expr));
        let (method, generics, rest) = (&call.method, &call.turbofish, (1..holes.len()).map(Code::hole));
        let (text, writes) =
            (wrap(quote!(__0.#method #generics(#(#rest),*))), receiver.root_var().into_iter().collect());
        (Parent { place, frame }, Expr::Code(Code { text, holes, writes, pure: false, span }))
    }

    fn view_of(&mut self, parent: &Parent, value: Expr) -> Val {
        let (view, held) =
            (self.temporary("view", Ty::Unknown), self.variable(Term::constant(value, Ty::Discrete)));
        let step = parent.frame.map_or(Step::transparent(), |frame| {
            let holes = vec![Expr::borrow(false, frame), Expr::borrow(false, held)];
            let key = self.variable(Term::constant(
                Expr::effect(quote!(rt::libraries::window(__0, __1)), holes, self.span),
                Ty::Discrete,
            ));
            self.vars[key].name = "window".to_owned();
            Step::Keyed { index: Step::WINDOW, key: self.cloned_key(key) }
        });
        self.vars[view].mutable = true;
        self.declare_view(view, parent.place.clone().then(step), held.into());
        self.read(view.into()).into()
    }

    pub(super) fn declare_view(&mut self, view: Var, target: Place, value: Expr) {
        (self.vars[view].varying, self.vars[view].target) = (self.vars.is_varying(&target), Some(target));
        self.views.insert(view);
        self.emit(Kind::Let(view, Some(Value::passive(value))));
    }

    /// A variable that a mutable view is moved into stands for the same place. Tells whether that is what happened.
    pub(super) fn move_view(&mut self, var: Var, term: &Term) -> bool {
        let target =
            term.expr.as_var().filter(|_| self.is_view(term)).and_then(|view| self.vars[view].target.clone());
        target.map(|target| self.declare_view(var, target, term.expr.clone())).is_some()
    }

    /// Overwriting the variable would pass for overwriting the elements that it views.
    pub(super) fn check_view_stays(&mut self, place: &Place) {
        if place.as_var().is_some_and(|var| self.views.contains(&var)) {
            self.refuse(self.span, Refusal::ChosenReference);
        }
    }
}
