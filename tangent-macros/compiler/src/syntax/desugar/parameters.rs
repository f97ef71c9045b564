//! Makes every parameter a plain name: `(a, b): T` becomes `arg1: T` and `let (a, b) = arg1;`.

use super::fresh::Fresh;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{FnArg, Pat, PatIdent, parse_quote_spanned};

pub fn run(sig: &mut syn::Signature, body: &mut syn::Block) {
    let mut fresh = Fresh::new("arg", sig, body);
    let mut lets: Vec<syn::Stmt> = Vec::new();
    for input in &mut sig.inputs {
        let FnArg::Typed(parameter) = input else { continue };
        if matches!(*parameter.pat, Pat::Ident(PatIdent { by_ref: None, subpat: None, .. })) {
            continue;
        }
        let span = parameter.pat.span();
        let ident = fresh.ident(span);
        let mut borrows = BorrowsMutably(false);
        borrows.visit_pat(&parameter.pat);
        let mutability = borrows.0.then(|| syn::Token![mut](span));
        let plain =
            PatIdent { attrs: Vec::new(), by_ref: None, mutability, ident: ident.clone(), subpat: None };
        let pattern = std::mem::replace(&mut *parameter.pat, Pat::Ident(plain));
        if !matches!(pattern, Pat::Wild(_)) {
            lets.push(parse_quote_spanned!(span=> let #pattern = #ident;));
        }
    }
    body.stmts.splice(0..0, lets);
}

struct BorrowsMutably(bool);

impl Visit<'_> for BorrowsMutably {
    fn visit_pat_ident(&mut self, binding: &PatIdent) {
        self.0 |= binding.by_ref.is_some() && binding.mutability.is_some();
        visit::visit_pat_ident(self, binding);
    }
}
