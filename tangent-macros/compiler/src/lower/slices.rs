//! Spells shared slices as places, where they would otherwise get derivatives of their own that `borrows/` cannot remove.

use super::{Lower, Term};
use crate::ir::{Expr, Kind, Place, Role, SeqKind, Step, Ty, Var};
use crate::syntax::bare;
use syn::parse_quote_spanned;

fn is_shared_slice(ty: &Ty) -> bool {
    matches!(ty, Ty::Ref { mutable: false, to } if matches!(**to, Ty::Seq(SeqKind::Slice, _)))
}

impl Lower<'_> {
    /// Notes the slices that a struct literal has borrowed, where the types of its fields are not known.
    pub(super) fn note_borrowed_fields(&mut self, var: Var, term: &Term) {
        let Expr::Code(code) = &term.expr else { return };
        if self.vars[var].mutable || self.vars[var].role != Role::Named || self.vars[var].ty.borrows() {
            return;
        }
        for flow in &term.flows {
            let Some(field @ Step::Field(syn::Member::Named(_))) = flow.into.last() else { continue };
            let (source, ty) = (self.vars.resolve(&flow.source), self.vars.type_of(&flow.source));
            let lends = |hole: &Expr| match hole {
                Expr::Read(place) => {
                    *place == flow.source && is_shared_slice(&ty) && self.vars.is_fixed(&source)
                }
                Expr::Borrow { mutable: false, place } => {
                    *place == flow.source && ty.is_seq() && self.vars.stays_borrowed(&source)
                }
                _ => false,
            };
            let is_direct = matches!(flow.into[..], [_] | [Step::Variant(_), _]) && !flow.repeated;
            if is_direct && code.holes.iter().any(lends) {
                self.borrowed_fields.entry(var).or_default().push((field.clone(), source));
            }
        }
    }

    /// A place that is about to be indexed. In such a field, it refers to what the slice was borrowed from.
    pub(super) fn through_borrowed_field(&mut self, place: Place) -> Place {
        let fields = place.root_var().and_then(|root| self.borrowed_fields.get(&root));
        let Some((_, source)) = fields
            .into_iter()
            .flatten()
            .find(|(field, _)| place.path[..] == *std::slice::from_ref(field))
            .cloned()
        else {
            return place;
        };
        let ty = Ty::reference(false, Ty::seq(SeqKind::Slice, self.vars.type_of(&source).element()));
        let slice = self.temporary("slice", ty);
        (self.vars[slice].varying, self.vars[slice].target) = (true, Some(source));
        self.emit(Kind::define(
            slice,
            Expr::pure(quote::quote!(&__0[..]), vec![Expr::Read(place)], self.span),
        ));
        slice.into()
    }

    /// `x.split_first()` or `x.split_last()` and a pattern for it, as the slice and a pattern whose variables refer into it.
    pub(super) fn as_slice_pattern(
        &self,
        matched: &syn::Expr,
        pattern: &syn::Pat,
    ) -> Option<(syn::Expr, syn::Pat)> {
        let syn::Expr::MethodCall(call) = bare(matched) else { return None };
        let is_first = call.method == "split_first";
        let is_split = is_first || call.method == "split_last";
        (is_split && self.type_of(&call.receiver).is_seq() && self.mentions_varying(&call.receiver))
            .then_some(())?;
        let span = self.span;
        let borrowing = |part: &syn::Pat| match part {
            syn::Pat::Wild(_) => Some(part.clone()),
            syn::Pat::Ident(syn::PatIdent {
                by_ref: None, mutability: None, subpat: None, ident, ..
            }) => super::queries::is_local(ident).then(|| parse_quote_spanned!(span=> ref #ident)),
            _ => None,
        };
        let pattern = match pattern {
            syn::Pat::Wild(_) => pattern.clone(),
            syn::Pat::Ident(it) if crate::syntax::desugar::written_name(&it.ident) == "None" => {
                parse_quote_spanned!(span=> &[])
            }
            syn::Pat::TupleStruct(some) if some.path.is_ident("Some") => {
                let syn::Pat::Tuple(pair) = some.elems.first()? else { return None };
                let [one, others] = pair.elems.iter().collect::<Vec<_>>()[..] else { return None };
                let one = if let syn::Pat::Reference(it) = one { (*it.pat).clone() } else { borrowing(one)? };
                let others = match borrowing(others)? {
                    syn::Pat::Wild(_) => quote::quote_spanned!(span=> ..),
                    name => quote::quote_spanned!(span=> #name @ ..),
                };
                match is_first {
                    true => parse_quote_spanned!(span=> &[#one, #others]),
                    false => parse_quote_spanned!(span=> &[#others, #one]),
                }
            }
            _ => return None,
        };
        let receiver = &call.receiver;
        Some((parse_quote_spanned!(span=> &(#receiver)[..]), pattern))
    }
}
