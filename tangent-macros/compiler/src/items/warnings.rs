//! Warnings. A macro on stable Rust cannot raise one, but it can use an item that it has deprecated.

use crate::pipeline::Compiled;
use crate::signature::{Selection, Signature};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Block, Item, Stmt};

/// The warnings go in the user's own `body`, since the generated items allow every lint.
pub fn add(compiled: &Compiled, signature: &Signature, selection: &Selection, body: &mut Block) {
    let mut all: Vec<_> = compiled.warnings.iter().map(|it| staircase(&it.to_string(), it.span())).collect();
    // A staircase is the reason for the other, and has the better advice.
    if let Some(wrt) = selection.wrt.as_ref().filter(|_| all.is_empty()) {
        let parameters = signature.parameters.iter().zip(compiled.reaching_parameters());
        for (parameter, _) in parameters.filter(|(_, reaches)| !reaches) {
            all.extend(wrt.iter().find(|name| parameter.name.as_ref() == Some(name)).map(unreached));
        }
    }
    all.into_iter().for_each(|warning| body.stmts.insert(0, Stmt::Item(Item::Verbatim(warning))));
}

pub fn staircase(problem: &str, span: Span) -> TokenStream {
    warning(Ident::new("STAIRCASE", span), problem)
}

fn unreached(name: &Ident) -> TokenStream {
    let note = format!(
        "no derivative passes from `{}` to the result, so its gradient is always 0; take it out of `wrt(..)`",
        name.unraw()
    );
    warning(Ident::new("UNREACHED_PARAMETER", name.span()), &note)
}

fn warning(item: Ident, note: &str) -> TokenStream {
    quote! {
        const _: () = {
            #[deprecated = #note]
            const #item: () = ();
            #item
        };
    }
}
