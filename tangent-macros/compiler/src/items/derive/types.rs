//! What can be told from how a field's type is written.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, Type, parse_quote};

fn any_token(tokens: TokenStream, test: &impl Fn(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match &token {
        TokenTree::Group(group) => any_token(group.stream(), test),
        token => test(token),
    })
}

pub fn mentions(ty: &Type, name: &Ident) -> bool {
    any_token(ty.to_token_stream(), &|token| matches!(token, TokenTree::Ident(ident) if ident == name))
}

pub fn has_borrow_or_trait_object(ty: &Type) -> bool {
    any_token(ty.to_token_stream(), &|token| match token {
        TokenTree::Ident(ident) => ident == "dyn",
        TokenTree::Punct(punct) => punct.as_char() == '&',
        _ => false,
    })
}

/// Whether a pointer leads to a type that may contain the one being derived. A pointer has the adjoint of
/// its target, so the shadow would then contain itself.
pub fn may_recur_inline(ty: &Type) -> bool {
    #[derive(Default)]
    struct Search {
        behind_pointer: bool,
        found: bool,
    }

    impl Visit<'_> for Search {
        fn visit_type(&mut self, ty: &Type) {
            let outer = self.behind_pointer;
            match ty {
                Type::Slice(_) | Type::TraitObject(_) => return,
                Type::Reference(_) => self.behind_pointer = true,
                Type::Path(path) => {
                    match path.path.segments.last().map(|last| last.ident.to_string()).as_deref() {
                        Some("Vec" | "VecDeque" | "HashMap" | "BTreeMap" | "f64" | "f32" | "str") => return,
                        Some("Box" | "Rc" | "Arc") => self.behind_pointer = true,
                        _ => self.found |= outer,
                    }
                }
                _ => {}
            }
            visit::visit_type(self, ty);
            self.behind_pointer = outer;
        }
    }

    let mut search = Search::default();
    search.visit_type(ty);
    search.found
}

/// `ty`, with `replacement` for every path type that ends in `name`.
fn replace(ty: &Type, name: &str, replacement: &Type) -> Type {
    struct Replace<'a>(&'a str, &'a Type);

    impl VisitMut for Replace<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == self.0) => {
                    *ty = self.1.clone();
                }
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    let mut ty = ty.clone();
    Replace(name, replacement).visit_type_mut(&mut ty);
    ty
}

pub fn spell_out_self(ty: &Type, this: &Type) -> Type {
    replace(ty, "Self", this)
}

/// `ty` without its uses of the type `name`, arguments included.
pub fn without(ty: &Type, name: &Ident) -> Type {
    replace(ty, &name.to_string(), &parse_quote!(()))
}

/// Turns the given lifetimes into `'static`. No adjoint depends on a lifetime.
pub struct MakeStatic(pub Vec<Lifetime>);

impl VisitMut for MakeStatic {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.contains(lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }
}
