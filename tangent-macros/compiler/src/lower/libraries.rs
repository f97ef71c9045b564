//! The forms of nalgebra and ndarray that no rule picked by type can serve: their macros, free functions and
//! iterators, and writes through a mutable view. They are known by name, and only with one of those features on.

use super::method_names::is_library_iterator as is_iterator;
use super::queries::segments;
use super::value::{Indexed, Iter, Markers};
use super::{Lower, Refusal, Term, Val, macros};
use crate::ir::{Callee, Code, Expr, Kind, Step, Ty, Value, Var};
use crate::syntax::bare;
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Token, parse_quote_spanned};

fn is_listed(name: impl ToString, list: &str) -> bool {
    super::method_names::is_of_library(&name.to_string(), list)
}

/// Whether a method's closure takes an element of an array by value, which is then a float.
pub fn maps_floats(name: &str) -> bool {
    is_listed(name, "mapv mapv_into mapv_inplace")
}

/// Whether the target of `+= 1.0`, whose type is unknown, may be an array or a complex number. The rule that
/// rustc then picks serves a float too, but hides the sum from the optimiser.
pub fn may_take_float(target: &syn::Expr, site: &crate::types::Site) -> bool {
    cfg!(feature = "mixed-sums")
        && match bare(target) {
            syn::Expr::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => {
                let is_theirs = |ty: &str| ty.starts_with("Array") || ty.starts_with("Complex");
                site.index()
                    .types
                    .iter()
                    .flat_map(|it| it.fields())
                    .any(|it| *name == it.name && it.ty.foreign_name().is_some_and(is_theirs))
            }
            other => super::queries::as_local(other).is_some(),
        }
}

/// The rows of `matrix![a, b; c, d]`.
fn rows(call: &syn::Macro) -> Option<Vec<Vec<syn::Expr>>> {
    let row = |input: ParseStream| Punctuated::<syn::Expr, Token![,]>::parse_separated_nonempty(input);
    let rows = |input: ParseStream| Punctuated::<_, Token![;]>::parse_terminated_with(input, row);
    Some(rows.parse2(call.tokens.clone()).ok()?.into_iter().map(Vec::from_iter).collect())
}

/// The shape and the elements of `array![[a, b], [c, d]]`, unless it is ragged.
fn flattened(mut elements: Vec<syn::Expr>) -> Option<(Vec<usize>, Vec<syn::Expr>)> {
    let mut shape = vec![elements.len()];
    while let Some(syn::Expr::Array(first)) = elements.first() {
        let len = first.elems.len();
        let parts = |element| match element {
            syn::Expr::Array(row) if row.elems.len() == len => Some(row.elems),
            _ => None,
        };
        elements =
            elements.into_iter().map(parts).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        shape.push(len);
    }
    Some((shape, elements))
}

impl Lower<'_> {
    pub(super) fn library_form(&mut self, whole: &syn::Expr, expected: &Ty) -> Option<Val> {
        let spelled = match whole {
            syn::Expr::Macro(call)
                if is_listed(macros::name(&call.mac), "s") && self.only_reads(whole, true) =>
            {
                let term = self.opaque(whole);
                return Some(self.wrapped(quote!(rt::discrete(__0)), term, Ty::Discrete).into());
            }
            syn::Expr::Macro(call) => self.library_macro(&call.mac),
            syn::Expr::Call(call) => self.joining(whole, call),
            syn::Expr::MethodCall(call) => self.write_through_view(call),
            _ => None,
        };
        let spelled = spelled.filter(|_| !self.is_passive(whole))?;
        Some(self.expr(&spelled, expected))
    }

    fn library_macro(&self, call: &syn::Macro) -> Option<syn::Expr> {
        let (name, span) = (macros::name(call), self.span);
        if !is_listed(&name, "array concatenate stack vector dvector matrix dmatrix") {
            return None;
        }
        let (ndarray, nalgebra) = (quote!(rt::libraries::ndarray), quote!(rt::libraries::nalgebra));
        Some(match (name.as_str(), crate::lower::queries::macro_arguments(call).as_deref()) {
            ("array", Some(elements)) => {
                let (shape, elements) = flattened(elements.to_vec())?;
                parse_quote_spanned!(span=> #ndarray::Array::from_shape_vec([#(#shape),*], rt::vec![#(#elements),*]).unwrap())
            }
            ("concatenate" | "stack", Some([axis, parts @ ..])) => {
                let method = format_ident!("{name}_along", span = span);
                parse_quote_spanned!(span=> rt::vec![#((#parts).view()),*].#method(#axis).unwrap())
            }
            ("vector", Some(elements)) => {
                let len = elements.len();
                parse_quote_spanned!(span=> #nalgebra::SVector::<_, #len>::from_column_slice(&[#(#elements),*]))
            }
            ("dvector", Some(elements)) => {
                parse_quote_spanned!(span=> #nalgebra::DVector::from_vec(rt::vec![#(#elements),*]))
            }
            ("matrix" | "dmatrix", _) => {
                let rows = rows(call)?;
                let (height, width, elements) = (rows.len(), rows.first()?.len(), rows.concat());
                match name.as_str() {
                    "matrix" => {
                        parse_quote_spanned!(span=> #nalgebra::SMatrix::<_, #height, #width>::from_row_slice(&[#(#elements),*]))
                    }
                    _ => {
                        parse_quote_spanned!(span=> #nalgebra::DMatrix::from_row_slice(#height, #width, &[#(#elements),*]))
                    }
                }
            }
            _ => return None,
        })
    }

    /// ndarray's `concatenate` and `stack`. rustc confirms that the name is theirs.
    fn joining(&mut self, whole: &syn::Expr, call: &syn::ExprCall) -> Option<syn::Expr> {
        let syn::Expr::Path(function) = bare(&call.func) else { return None };
        let name = &function.path.segments.last().filter(|last| last.arguments.is_none())?.ident;
        let [axis, parts] = call.args.iter().collect::<Vec<_>>()[..] else { return None };
        let is_axis = matches!(bare(axis), syn::Expr::Call(axis)
            if matches!(&*axis.func, syn::Expr::Path(path) if segments(&path.path).ends_with(&["Axis".to_owned()])));
        let is_theirs = is_axis || segments(&function.path)[0] == "ndarray";
        if !is_listed(name, "concatenate stack") || !is_theirs || self.is_passive(whole) {
            return None;
        }
        let (ndarray, method) =
            (quote!(rt::libraries::ndarray), format_ident!("{name}_along", span = self.span));
        let generics = quote!(::<f64, #ndarray::Ix1>);
        self.run_code(
            quote!(#ndarray::same_function(#function #generics, #ndarray::#name #generics)),
            Vec::new(),
        );
        Some(parse_quote_spanned!(self.span=> (#parts).to_vec().#method(#axis)))
    }

    /// `a.row_mut(i).assign(b)` is one write to `a`, whose rule is named `row_mut_assign`.
    fn write_through_view(&self, call: &syn::ExprMethodCall) -> Option<syn::Expr> {
        let views = match () {
            () if is_listed(&call.method, "assign") => "slice_mut row_mut column_mut",
            () if is_listed(&call.method, "copy_from") => {
                "row_mut rows_mut fixed_rows_mut column_mut columns_mut fixed_columns_mut view_mut fixed_view_mut"
            }
            () => return None,
        };
        let syn::Expr::MethodCall(view) = bare(&call.receiver) else { return None };
        let mut write = Some(view).filter(|view| is_listed(&view.method, views))?.clone();
        write.method = format_ident!("{}_{}", view.method, call.method, span = call.method.span());
        write.args.extend(call.args.iter().cloned());
        // The rule is also generic in the source's dimensions and storage.
        if let Some(generics) = &mut write.turbofish {
            generics.args.extend([(); 3].map(|()| -> syn::GenericArgument { syn::parse_quote!(_) }));
        }
        Some(syn::Expr::MethodCall(write))
    }

    pub(super) fn library_source(&mut self, expr: &syn::Expr) -> Option<Iter> {
        let syn::Expr::MethodCall(call) = bare(expr) else { return None };
        if is_listed(&call.method, "rows_mut outer_iter_mut") && call.args.is_empty() {
            return Some(self.mutable_lanes(call));
        }
        if !is_iterator(&call.method.to_string()) || self.is_passive(expr) {
            return None;
        }
        // The rule gives the items in a `Vec`.
        let receiver = self.base_of(&call.receiver);
        let arguments = self.arguments(&call.method, 1, &call.args.iter().collect::<Vec<_>>());
        let operands = [self.read(receiver).into()].into_iter().chain(arguments).collect();
        let items = self.differentiated(Callee::Method(call.method.clone(), None), operands, &Ty::Unknown);
        Some(self.iterator_over(items.into()))
    }

    /// Each item is a mutable view, which stands for a range of the array's scalars as a `&mut` stands for its target.
    fn mutable_lanes(&mut self, call: &syn::ExprMethodCall) -> Iter {
        let (receiver, method, span) = (self.lent(&call.receiver, &Ty::Unknown), &call.method, self.span);
        let array = self.base(receiver);
        let text = quote!(rt::libraries::ndarray::lanes(__0.#method()));
        let (holes, writes) = (vec![Expr::Read(array.clone())], array.root_var().into_iter().collect());
        let lanes = Expr::Code(Code { text, holes, writes, pure: false, span });
        let lanes = self.variable(Term::constant(lanes, Ty::Discrete));
        let [count, len] = [quote!(rt::sequence_len(__0)), quote!(rt::libraries::ndarray::lane_len(__0))]
            .map(|text| self.settled_integer(Expr::effect(text, vec![Expr::borrow(false, lanes)], span)));
        let items = self.state("items", self.code(quote!(rt::items(__0)), vec![lanes.into()], Ty::Discrete));
        let lane = move |lower: &mut Lower<'_>, position: Expr, backwards: bool| {
            let start = position.clone().times(len.clone());
            let part = array.clone().then(Step::Range(start.clone(), start.plus(len.clone())));
            let text = if backwards { quote!(__0.at_back(__1)) } else { quote!(__0.at(__1)) };
            let item = lower.code(text, vec![Expr::borrow(true, items), position], Ty::Unknown);
            let view = lower.temporary("lane", Ty::Unknown);
            lower.vars[view].target = Some(lower.vars.resolve(&part).then(Step::transparent()));
            lower.declare_view(view, item.expr);
            lower.read(view.into()).into()
        };
        let indexed =
            Indexed::new(count, move |lower, request| lane(lower, request.position, request.backwards));
        Iter::Indexed(Indexed { is_mapped: true, markers: Markers::NONE.into(), ..indexed })
    }

    fn declare_view(&mut self, view: Var, value: Expr) {
        self.vars[view].varying = self.vars.is_varying(&view.into());
        self.views.insert(view);
        self.emit(Kind::Let(view, Some(Value::passive(value))));
    }

    /// A variable that a mutable view is moved into stands for the same place. Tells whether that is what happened.
    pub(super) fn move_view(&mut self, var: Var, term: &Term) -> bool {
        let Some(view) = term.expr.as_var().filter(|view| self.views.contains(view)) else { return false };
        self.vars[var].target = self.vars[view].target.clone();
        self.declare_view(var, term.expr.clone());
        true
    }

    /// Overwriting the variable would pass for overwriting the elements that it views.
    pub(super) fn check_view_stays(&mut self, place: &crate::ir::Place) {
        if place.as_var().is_some_and(|var| self.views.contains(&var)) {
            self.refuse(self.span, Refusal::ChosenReference);
        }
    }
}
