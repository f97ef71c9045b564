//! What the places of one family ask of its closures.

use crate::index::{Head, Type};
use crate::types::Site;
use crate::types::kept::Family;
use syn::parse_quote;

/// A type of a family's signature, unless it has a parameter that means nothing here.
pub fn spelled(site: &Site, ty: &Type) -> Option<syn::Type> {
    let context = site.function.map(|it| site.index().context(it));
    let is_foreign = |it: &Type| matches!(&it.head, Head::Parameter(name) if context.as_ref().is_none_or(|it| it.generic(name).is_none()));
    site.as_syntax(ty).filter(|_| !ty.any(&mut { is_foreign }))
}

impl Family {
    pub fn inputs(&self) -> &[Type] {
        self.bound.arguments.first().map_or(&[], |it| &it.arguments)
    }

    pub fn output(&self) -> &Type {
        self.bound.binding("Output").unwrap_or(Type::ANY)
    }

    /// Writes the types that a closure got from the place where it was kept.
    pub fn spell_inputs(&self, site: &Site, closure: &mut syn::ExprClosure) {
        for (input, ty) in closure.inputs.iter_mut().zip(self.inputs()) {
            if let (false, Some(ty)) = (matches!(input, syn::Pat::Type(_)), spelled(site, ty)) {
                *input = syn::PatType {
                    attrs: Vec::new(),
                    pat: Box::new(input.clone()),
                    colon_token: Default::default(),
                    ty: Box::new(ty),
                }
                .into();
            }
        }
        if let (syn::ReturnType::Default, Some(output)) = (&closure.output, spelled(site, self.output())) {
            let body = &closure.body;
            (*closure.body, closure.output) = (parse_quote!({ #body }), parse_quote!(-> #output));
        }
    }
}
