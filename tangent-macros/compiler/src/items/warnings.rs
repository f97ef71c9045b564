//! Warnings. A macro on stable Rust cannot raise one, but it can use an item that it has deprecated.

use crate::pipeline::Compiled;
use crate::signature::{Selection, Signature};
use proc_macro2::Ident;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Block, Item, Stmt};

/// Warns of each name in `wrt` whose derivative is always zero. The warning goes in the user's own `body`,
/// since the generated items allow every lint.
pub fn unreached(compiled: &Compiled, signature: &Signature, selection: &Selection, body: &mut Block) {
    let Some(wrt) = &selection.wrt else { return };
    let parameters = signature.parameters.iter().zip(compiled.reaching_parameters());
    for (parameter, _) in parameters.filter(|(_, reaches)| !reaches) {
        if let Some(name) = wrt.iter().find(|name| parameter.name.as_ref() == Some(name)) {
            body.stmts.insert(0, warning(name));
        }
    }
}

fn warning(name: &Ident) -> Stmt {
    let note = format!(
        "no derivative passes from `{}` to the result, so its gradient is always 0; take it out of `wrt(..)`",
        name.unraw()
    );
    let item = format_ident!("UNREACHED_PARAMETER", span = name.span());
    Stmt::Item(Item::Verbatim(quote! {
        const _: () = {
            #[deprecated = #note]
            const #item: () = ();
            #item
        };
    }))
}
