//! Places, with a `*` only where rustc would not supply it.

use super::Emitter;
use super::names::identifier;
use super::precedence::{Precedence, Printed};
use crate::ir::{Place, Root, Step, Stmt, Ty, Var};
use crate::syntax::{accessors, marks};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// A place as `derefs` stars before `base`. A further step makes the stars needless.
struct Starred {
    base: Printed,
    derefs: usize,
}

impl Starred {
    fn explicit(self, span: Span) -> Printed {
        (0..self.derefs).fold(self.base, |inner, _| {
            let inner = inner.operand(Precedence::Prefix, span);
            Printed::new(quote_spanned!(span=> *#inner), Precedence::Prefix)
        })
    }
}

fn fields_of(root: Var) -> proc_macro2::Ident {
    quote::format_ident!("__fields{}", root.0, span = Span::mixed_site())
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, place: &Place) -> Printed {
        self.starred(place, false).explicit(self.span)
    }

    /// What must come before a statement that needs several private fields at once.
    pub(super) fn split_structs(&mut self, stmt: &Stmt) -> Vec<TokenStream> {
        self.split = if self.has_private_fields { stmt.collisions() } else { Vec::new() };
        let roots = self.split.clone();
        let split = |root: Var| {
            let (fields, whole, splitter) = (fields_of(root), self.name(root), accessors::splitter());
            quote_spanned!(self.span=> let #fields = #whole.#splitter();)
        };
        roots.into_iter().map(split).collect()
    }

    /// A place that is overwritten, or that a method may take by `&mut`.
    pub(super) fn written_place(&mut self, place: &Place) -> Printed {
        self.starred(place, true).explicit(self.span)
    }

    /// The place as the receiver of a method that takes it by reference.
    pub(super) fn receiver(&mut self, place: &Place) -> TokenStream {
        self.starred(place, false).base.operand(Precedence::Postfix, self.span)
    }

    pub(super) fn borrow(&mut self, mutable: bool, place: &Place) -> Printed {
        let span = self.span;
        let starred = self.starred(place, mutable);
        if mutable && matches!(place.path.last(), Some(Step::Accessor(_))) {
            return starred.base;
        }
        let place = starred.explicit(span).tokens;
        let tokens =
            if mutable { quote_spanned!(span=> &mut #place) } else { quote_spanned!(span=> &#place) };
        Printed::new(tokens, Precedence::Prefix)
    }

    fn starred(&mut self, place: &Place, is_written: bool) -> Starred {
        let span = self.span;
        let split =
            place.root_var().filter(|it| self.split.contains(it)).zip(place.field_position(self.vars));
        let mut current = match &place.root {
            _ if let Some((root, (at, _))) = split => {
                let (fields, at) = (fields_of(root), syn::Index::from(at));
                Starred { base: Printed::postfix(quote_spanned!(span=> (*#fields.#at))), derefs: 0 }
            }
            Root::Var(var) => {
                // rustc's errors then point at the use, not at the declaration.
                let mut name = self.name(*var);
                name.set_span(name.span().located_at(span));
                Starred { base: Printed::postfix(name.into_token_stream()), derefs: 0 }
            }
            Root::Item(path) => Starred { base: Printed::postfix(path.to_token_stream()), derefs: 0 },
            Root::Deref(expr) => Starred { base: self.printed(expr), derefs: 1 },
        };
        let mut ty = place.root_var().filter(|_| split.is_none()).map(|var| &self.vars[var].ty);
        for step in split.map_or(&place.path[..], |(_, (_, rest))| rest) {
            let outer = ty.take();
            let suffix = match step {
                Step::Deref => {
                    current.derefs += 1;
                    match outer {
                        Some(Ty::Ref { to, .. }) => ty = Some(to),
                        // A user's type may have a field or an index of its own that hides its target's.
                        Some(Ty::Named(_)) => current = Starred { base: current.explicit(span), derefs: 0 },
                        _ => {}
                    }
                    continue;
                }
                Step::Chosen(_) | Step::Selected(..) => {
                    ty = outer;
                    continue;
                }
                Step::Field(member) if marks::is_private_field(member) => {
                    let accessor = accessors::field(member, is_written, span);
                    quote_spanned!(span=> .#accessor)
                }
                Step::Field(member) => quote_spanned!(span=> .#member),
                Step::Index(index) | Step::Keyed { index, .. } => {
                    let index = self.expr(index);
                    quote_spanned!(span=> [#index])
                }
                Step::Range(start, end) => {
                    let range = self.range(start, end);
                    quote_spanned!(span=> [#range])
                }
                Step::Accessor(name) => {
                    let name = identifier(name, span);
                    quote_spanned!(span=> .#name())
                }
                Step::Variant(name) => {
                    let name = identifier(name, span);
                    quote_spanned!(span=> .#name)
                }
            };
            let mut tokens = current.base.operand(Precedence::Postfix, span);
            tokens.extend(suffix);
            current =
                Starred { base: Printed::postfix(tokens), derefs: matches!(step, Step::Accessor(_)).into() };
        }
        current
    }
}
