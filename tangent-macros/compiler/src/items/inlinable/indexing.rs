//! The `Index` impls whose body can take the place of `value[index]`, for reading and for writing.

use crate::index::FunctionId;
use crate::syntax::tokens::fingerprint;
use crate::types::Called;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};

pub fn is_index(called: Called) -> bool {
    called.name == "index" && called.std_trait() == Some("Index")
}

/// The type of the function's index. `None` if its type has another impl, or if `index_mut` may do something else.
pub fn position(called: Called, item: &mut syn::ItemFn) -> Option<syn::Type> {
    let site = called.site();
    let (index, block) = (site.index(), site.index().impl_of(called.id)?);
    let form = |id: FunctionId| Some(shared_form(&syn::parse_str(&index[id].source.as_ref()?.text).ok()?));
    let own = form(called.id)?;
    let is_alike = |&(id, ..): &(crate::index::ImplId, _, _)| {
        index[id].functions.first().and_then(|&it| form(it)) == Some(own) && index[id].this == block.this
    };
    let body = item.block.to_token_stream().to_string().replace(char::is_whitespace, "");
    let is_fit = index.impls_for("Index", &block.this).len() == 1
        && index.impls_for("IndexMut", &block.this).iter().all(is_alike)
        && body.matches("self").count() == body.matches("self.").count()
        && !body.contains("return");
    is_fit.then_some(())?;
    let syn::FnArg::Typed(position) = item.sig.inputs.last()?.clone() else { return None };
    // A parameter for each coordinate keeps them plain integers, which the backward sweep can compute again.
    if let (syn::Pat::Tuple(names), syn::Type::Tuple(types)) = (&*position.pat, &*position.ty)
        && names.elems.iter().all(|it| matches!(it, syn::Pat::Ident(_) | syn::Pat::Wild(_)))
        && names.elems.len() > 1
    {
        item.sig.inputs.pop();
        let parameter = |(name, ty)| -> syn::FnArg { syn::parse_quote!(#name: #ty) };
        item.sig.inputs.extend(names.elems.iter().zip(&types.elems).map(parameter));
    }
    Some(*position.ty)
}

/// The fingerprint of the index's pattern and of the body, with every borrow shared.
fn shared_form(item: &syn::ItemFn) -> u64 {
    struct Share;

    impl VisitMut for Share {
        fn visit_expr_reference_mut(&mut self, borrow: &mut syn::ExprReference) {
            borrow.mutability = None;
            visit_mut::visit_expr_reference_mut(self, borrow);
        }
    }

    let (position, mut block) = (item.sig.inputs.last(), (*item.block).clone());
    Share.visit_block_mut(&mut block);
    fingerprint(quote::quote!(#position #block))
}
