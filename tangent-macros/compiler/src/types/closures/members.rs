//! Takes a closure out of its function, and finds what it captures.

use super::flows::{Scope, local};
use crate::index::{Context, FunctionId, Head, Type};
use crate::syntax::desugar::{self, local_name, numbered};
use crate::syntax::macro_rules::{Bound, words};
use crate::syntax::tokens::{fingerprint, map_leaves};
use crate::types::Site;
use crate::types::kept::{Family, Member};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, parse_quote};

/// A member's own variables are numbered from here, above those of any function.
const FIRST: usize = usize::MAX / 64;
const CAPTURE: &str = "__capture";

/// A problem and its rewrite.
pub type Fault = (String, String);

/// The places that a closure captures.
struct Captures<'a> {
    scope: &'a Scope<'a>,
    own: BTreeSet<String>,
    found: Vec<(Expr, Type)>,
    untyped: Option<Ident>,
}

fn root(expr: &Expr) -> Option<&Ident> {
    match crate::syntax::bare(expr) {
        Expr::Field(it) => root(&it.base),
        other => local(other),
    }
}

impl VisitMut for Captures<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        desugar::visit_macro_arguments(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Some(name) = root(expr).filter(|it| !self.own.contains(&it.to_string())) else {
            return visit_mut::visit_expr_mut(self, expr);
        };
        let Some(ty) = self.scope.type_of(expr) else {
            self.untyped = self.untyped.take().or(local(expr).map(|_| name.clone()));
            return visit_mut::visit_expr_mut(self, expr);
        };
        let at = self.found.iter().position(|it| it.0 == *expr).unwrap_or(self.found.len());
        self.found.extend((at == self.found.len()).then(|| (expr.clone(), ty.clone())));
        let (place, borrows) = (format_ident!("{CAPTURE}{at}"), (0..references(&ty)).map(|_| quote!(&)));
        *expr = match ty.peeled().head {
            _ if !ty.is_reference() => parse_quote!(#place),
            Head::Slice | Head::Primitive("str") => parse_quote!((#(#borrows)* #place[..])),
            _ => parse_quote!((#(#borrows)* #place)),
        };
    }
}

pub fn references(ty: &Type) -> usize {
    if ty.is_reference() { 1 + references(&ty.arguments[0]) } else { 0 }
}

pub fn whereabouts(site: &Site) -> String {
    site.function
        .map(|it| site.called(it))
        .map_or("in a constant".to_owned(), |it| format!("in `{}` ({})", it.title(), it.place()))
}

/// The variables that an expression binds.
fn bound_in(expr: &Expr) -> BTreeSet<String> {
    struct Search(Bound);

    impl VisitMut for Search {
        fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
            desugar::visit_macro_arguments(call, self);
        }

        fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
            self.0.visit_pat(pattern);
        }
    }

    let mut search = Search(Bound::default());
    search.visit_expr_mut(&mut expr.clone());
    search.0.0
}

/// A variable of the function around a closure that the closure mentions.
fn outer_variable(closure: &Expr) -> Option<String> {
    let is_variable = |word: &String| {
        word == "self"
            || !word.starts_with('\'')
                && local_name(&crate::syntax::identifier(word, Span::call_site())).is_some()
    };
    let own = bound_in(closure);
    words(closure.to_token_stream()).into_iter().find(|it| is_variable(it) && !own.contains(it))
}

/// Numbers the variables in their order, from `first`. Each gets a name of its own too, since they lose their hygiene.
fn renumbered(tokens: TokenStream, first: usize, is_renamed: bool) -> TokenStream {
    let mut seen = Vec::new();
    map_leaves(tokens, &mut |token| match token {
        TokenTree::Ident(name) if let Some((stem, _)) = local_name(&name) => {
            let at = seen.iter().position(|it| *it == name).unwrap_or(seen.len());
            seen.extend((at == seen.len()).then(|| name.clone()));
            numbered(&if is_renamed { format!("{stem}_{at}") } else { stem }, first + at, name.span()).into()
        }
        other => other,
    })
}

impl Member {
    /// `written` is a closure or a function's name, and mentions no variable from outside.
    fn new(site: &Site, family: (usize, &Family), written: &Expr, captures: Vec<Type>) -> Member {
        let inputs = (0..family.1.inputs().len()).map(|at| numbered("input", at, Span::call_site()));
        let (inputs, index) = (inputs.collect::<Vec<_>>(), site.index());
        let mut closure: syn::ExprClosure = match written {
            Expr::Closure(closure) => syn::ExprClosure { capture: None, ..closure.clone() },
            function => parse_quote!(|#(#inputs),*| #function(#(#inputs),*)),
        };
        let text = renumbered(closure.to_token_stream(), 0, true);
        let types: String = captures.iter().map(|it| format!("{it:?}")).collect();
        let (function, module) = (site.function, site.module());
        // Names mean the same throughout a module, unless the function has some of its own.
        let is_local =
            function.is_some_and(|it| !index[it].blocks.is_empty()) || words(text.clone()).contains("Self");
        let scope = format!("{} {module:?} {:?}", family.0, function.filter(|_| is_local));
        family.1.spell_inputs(site, &mut closure);
        let (names, known) = (
            (0..captures.len()).map(|at| format_ident!("{CAPTURE}{at}")),
            captures.iter().map(|it| site.as_syntax(it)),
        );
        let known = known.map(|it| it.unwrap_or(parse_quote!(_)));
        let (patterns, body) = (
            closure
                .inputs
                .iter()
                .map(|it| if let syn::Pat::Type(_) = it { quote!(#it) } else { quote!(#it: _) }),
            &closure.body,
        );
        let item =
            syn::parse2::<syn::ItemFn>(quote!(fn closure(#(#patterns,)* #(#names: #known),*) { #body }));
        let found = item.map(|mut it| site.annotate(&it.sig, &mut it.block)).unwrap_or_default();
        let is_formula = |&id: &FunctionId| {
            site.called(id).is_harmless() && !site.called(id).reaches(|_| true, |it| it.has_template)
        };
        Member {
            family: family.0,
            fingerprint: fingerprint(quote!(#scope #types #text)),
            module,
            function,
            whereabouts: whereabouts(site),
            text: text.to_string(),
            captures,
            is_harmless: found.is_safe && found.calls.iter().all(is_formula),
            has_effects: found.has_effects || found.calls.iter().any(|&it| site.called(it).has_effects()),
            calls: found.calls,
        }
    }

    pub(super) fn without_captures(
        site: &Site,
        at: usize,
        family: &Family,
        written: &Expr,
    ) -> Option<Member> {
        outer_variable(written).is_none().then(|| Member::new(site, (at, family), written, Vec::new()))
    }

    /// The member, and the value of each capture where it is written.
    pub(super) fn of(
        scope: &Scope,
        at: usize,
        family: &Family,
        written: &Expr,
    ) -> Result<(Member, Vec<Expr>), Fault> {
        let (site, index, mut closure) = (scope.site, scope.site.index(), written.clone());
        let mut captures = Captures { scope, own: bound_in(written), found: Vec::new(), untyped: None };
        captures.visit_expr_mut(&mut closure);
        let untyped = |name: &dyn ToTokens| {
            let name = desugar::with_written_names(name.to_token_stream());
            (
                format!("Tangent cannot tell the type of `{name}`, which this stored closure captures"),
                "copy it to a `let` with a written type".to_owned(),
            )
        };
        if let Some(name) = captures
            .untyped
            .or(outer_variable(&closure).map(|it| crate::syntax::identifier(&it, Span::call_site())))
        {
            return Err(untyped(&name));
        }
        let (moves, mut types, mut values) =
            (matches!(written, Expr::Closure(it) if it.capture.is_some()), Vec::new(), Vec::new());
        for (place, ty) in captures.found {
            let name = desugar::with_written_names(place.to_token_stream()).to_string().replace(' ', "");
            let refuse = |what: &str, rewrite: &str| {
                Err((format!("this stored closure captures `{name}`, which {what}"), rewrite.to_owned()))
            };
            let is_behind_reference = root(&place)
                .and_then(|it| scope.locals.get(&it.to_string()))
                .is_some_and(|it| site.pointee(it) != it)
                && local(&place).is_none();
            let is_borrowed = !moves || ty.is_reference() || is_behind_reference;
            let stars = (0..references(&ty)).map(|_| quote!(*));
            let (owned, value): (Type, Expr) = match (&ty.peeled().head, quote!((#(#stars)* #place))) {
                (Head::Slice, place) => {
                    (index.of_std("Vec", [ty.peeled().argument(0)]), parse_quote!(#place.to_vec()))
                }
                (Head::Primitive("str"), place) => {
                    (index.of_std("String", []), parse_quote!(#place.to_owned()))
                }
                (_, place) if is_borrowed && !site.is_copy(ty.peeled()) => {
                    (ty.peeled().clone(), parse_quote!(#place.clone()))
                }
                (_, place) => (ty.peeled().clone(), parse_quote!(#place)),
            };
            let is_shared =
                |it: &Type| index.is_cell(it) || it.foreign_name().is_some_and(|it| it.starts_with("Atomic"));
            match () {
                _ if index.closure_in(&scope.context, &owned).is_some() => {
                    return refuse(
                        "is a closure too",
                        "write its body here, or keep it in a struct and call a method of that",
                    );
                }
                _ if site.spelled(&owned).is_none() => return Err(untyped(&place)),
                _ if owned.any(&mut |it| it.is_reference())
                    || lacks(site, &owned, |it| it.lifetimes == 0) =>
                {
                    return refuse("holds a borrow", "capture a value that owns its parts");
                }
                _ if is_borrowed && (family.is_mutable || owned.any(&mut { is_shared })) => {
                    return refuse("it only borrows and may change", "make it a `move` closure that owns it");
                }
                _ if (is_borrowed || family.is_mutable) && !site.is_clone(&owned) => {
                    return refuse(
                        "its derivatives must copy, and which is not `Clone`",
                        "derive `Clone`, or move an `Rc` of it into the closure",
                    );
                }
                _ => {}
            }
            types.push(owned);
            values.push(value);
        }
        Ok((Member::new(site, (at, family), &closure, types), values))
    }

    /// The closure, as the `number`th copy of a member in a function. `places` stand for its captures.
    pub(super) fn closure(
        &self,
        places: &[TokenStream],
        number: usize,
        span: Span,
    ) -> Option<syn::ExprClosure> {
        let tokens = crate::syntax::tokens::respanned(self.text.parse().ok()?, span);
        let tokens = renumbered(tokens, FIRST + (number << 16), false);
        syn::parse2(map_leaves(tokens, &mut |token| {
            let at = token.to_string().strip_prefix(CAPTURE).and_then(|it| it.parse::<usize>().ok());
            at.and_then(|at| places.get(at)?.clone().into_iter().next()).unwrap_or(token)
        }))
        .ok()
    }

    /// The type parameters that it mentions.
    pub(super) fn generics(&self, site: &Site) -> Vec<String> {
        let context = self.function.map_or(Context::of(self.module), |it| site.index().context(it));
        let words = words(self.text.parse().unwrap_or_default());
        let is_mentioned = |name: &String| {
            words.contains(name)
                || self.captures.iter().any(|it| it.any(&mut |it| it.head == Head::Parameter(name.clone())))
        };
        context.generics.into_iter().map(|it| it.name).filter(is_mentioned).collect()
    }
}

/// Whether one of the crate's types in `ty` fails a test.
fn lacks(site: &Site, ty: &Type, test: impl Fn(&crate::index::TypeItem) -> bool) -> bool {
    ty.any(&mut |it| matches!(it.head, Head::Named(id) if site.index().std_name(it).is_none() && !test(&site.index()[id])))
}

impl Site {
    pub(in crate::types) fn is_copy(&self, ty: &Type) -> bool {
        match ty.head {
            Head::Array => self.is_copy(&ty.arguments[0]),
            Head::Tuple => ty.arguments.iter().all(|it| self.is_copy(it)),
            Head::Named(id) => {
                self.index()[id].derives.contains("Copy") && ty.arguments.iter().all(|it| self.is_copy(it))
            }
            _ => matches!(ty.head, Head::Primitive(_) | Head::Reference { mutable: false }),
        }
    }

    /// False only if it surely is not.
    pub(super) fn is_clone(&self, ty: &Type) -> bool {
        match (&ty.head, self.index().std_name(ty)) {
            (_, Some("Arc" | "Rc")) => true,
            (Head::Object, _) => false,
            (Head::Named(id), None) => {
                self.index()[*id].derives.contains("Clone") || !self.index().impls_for("Clone", ty).is_empty()
            }
            _ => ty.arguments.iter().all(|it| self.is_clone(it)),
        }
    }
}
