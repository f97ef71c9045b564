//! Spells a `match` on a map's `Entry` as a test of the key, and look-ups by it.

use super::site::Site;
use crate::index::{Definition, Namespace, names_of};
use crate::syntax::bare;
use crate::syntax::desugar::{self, numbered};
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::{last_segment, mentions};
use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, parse_quote_spanned};

/// Its variables are numbered from here, above those of any function.
const FIRST: usize = usize::MAX / 128;

impl Site {
    /// `body` has been desugared, so a name means one variable.
    pub(super) fn spell_out_entries(&self, body: &mut syn::Block) {
        if mentions(body, "Occupied") || mentions(body, "Vacant") {
            Entries { site: self, count: FIRST }.visit_block_mut(body);
        }
    }
}

struct Entries<'a> {
    site: &'a Site,
    count: usize,
}

/// Whether an expression names one place, however often it is evaluated.
fn is_fixed(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Field(syn::ExprField { base: inner, .. }) | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => {
            is_fixed(inner)
        }
        other => matches!(other, Expr::Path(_)),
    }
}

impl Entries<'_> {
    fn is_std(&self, variant: &syn::Path) -> bool {
        let (index, names) = (self.site.index(), names_of(variant));
        let blocks = self.site.function.iter().flat_map(|&it| index[it].blocks.iter().copied());
        let mut found = blocks
            .chain([self.site.module()])
            .filter_map(|it| index.resolve(it, &names, Namespace::Values))
            .peekable();
        found.peek().is_some()
            && found.all(
                |it| matches!(&it.definition, Definition::Foreign(path) if is_among(&path[0], "alloc std")),
            )
    }

    /// The code that runs for one variant.
    fn side(&self, choice: &syn::ExprMatch, variant: &str, map: &Expr, key: &Ident) -> Option<Expr> {
        let is_other =
            |it: &&syn::Arm| matches!(&it.pat, Pat::TupleStruct(it) if last_segment(&it.path).0 != variant);
        let arm = choice.arms.iter().find(|it| !is_other(it)).filter(|it| it.guard.is_none())?;
        let mut body = (*arm.body).clone();
        let inner = match &arm.pat {
            Pat::TupleStruct(it) if self.is_std(&it.path) => it.elems.first()?,
            wild @ Pat::Wild(_)
                if choice
                    .arms
                    .iter()
                    .any(|it| matches!(&it.pat, Pat::TupleStruct(it) if self.is_std(&it.path))) =>
            {
                wild
            }
            _ => return None,
        };
        let Pat::Ident(binding) = inner else { return Some(body) };
        let mut uses =
            Uses { entry: &binding.ident, is_occupied: variant == "Occupied", map, key, has_others: false };
        uses.visit_expr_mut(&mut body);
        (!uses.has_others).then_some(body)
    }
}

impl VisitMut for Entries<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::Match(choice) = &*expr else { return };
        let Expr::MethodCall(syn::ExprMethodCall { receiver: map, method, args, .. }) = bare(&choice.expr)
        else {
            return;
        };
        let key = numbered("key", self.count, method.span());
        if let (Some(value), true) = (args.first(), method == "entry" && is_fixed(map))
            && let [Some(occupied), Some(vacant)] =
                ["Occupied", "Vacant"].map(|it| self.side(choice, it, map, &key))
        {
            self.count += 1;
            *expr = parse_quote_spanned!(method.span()=> { let #key = #value; if #map.contains_key(&#key) { #occupied } else { #vacant } });
        }
    }
}

struct Uses<'a> {
    entry: &'a Ident,
    is_occupied: bool,
    map: &'a Expr,
    key: &'a Ident,
    /// Some use needs the entry itself.
    has_others: bool,
}

impl VisitMut for Uses<'_> {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        self.has_others |= name == self.entry;
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.has_others |= mentions(&call.tokens, self.entry)
            && !(call.path.is_ident("vec") && desugar::visit_macro_arguments(call, self));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Uses { entry, is_occupied, map, key, .. } = *self;
        let Expr::MethodCall(call) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        if !matches!(&*call.receiver, Expr::Path(it) if it.path.is_ident(entry)) {
            return visit_mut::visit_expr_mut(self, expr);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        let (span, new) = (call.method.span(), numbered("value", FIRST - 1, call.method.span()));
        *expr = match (&*call.method.to_string(), call.args.first(), is_occupied) {
            ("get", None, true) => parse_quote_spanned!(span=> (&#map[&#key])),
            ("get_mut" | "into_mut", None, true) => parse_quote_spanned!(span=> #map.get_mut(&#key).unwrap()),
            ("insert", Some(value), true) => {
                parse_quote_spanned!(span=> ({ let #new = #value; ::core::mem::replace(#map.get_mut(&#key).unwrap(), #new) }))
            }
            ("remove", None, true) => parse_quote_spanned!(span=> #map.remove(&#key).unwrap()),
            ("insert", Some(value), false) => parse_quote_spanned!(span=> #map.entry(#key).or_insert(#value)),
            ("key", None, false) => parse_quote_spanned!(span=> (&#key)),
            _ => return self.has_others = true,
        };
    }
}
