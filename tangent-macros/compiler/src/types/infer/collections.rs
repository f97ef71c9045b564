//! Writes the type on the `let` of an empty queue or heap. A method's rule is picked by that type, perhaps before the
//! first `push` tells rustc.

use crate::index::Head;
use crate::syntax::written_types::last_segment;
use crate::types::{Findings, Site};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat};

pub fn annotate(site: &Site, findings: &Findings, body: &mut syn::Block) {
    let is_queue = |ty| matches!(site.index().std_name(ty), Some("BinaryHeap" | "VecDeque"));
    if findings.locals.values().any(is_queue) {
        Annotations { site, findings }.visit_block_mut(body);
    }
}

struct Annotations<'a> {
    site: &'a Site,
    findings: &'a Findings,
}

impl VisitMut for Annotations<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        visit_mut::visit_local_mut(self, local);
        let (Pat::Ident(binding), Some(Expr::Call(call))) =
            (&local.pat, local.init.as_ref().map(|it| &*it.expr))
        else {
            return;
        };
        let is_empty = matches!(&*call.func, Expr::Path(it) if ["new", "with_capacity"].contains(&&*last_segment(&it.path).0));
        let Some(ty) = self.findings.locals.get(&binding.ident.to_string()).filter(|_| is_empty) else {
            return;
        };
        // A literal's type may be settled where inference cannot see.
        let is_guessed = ty.any(&mut |it| matches!(it.head, Head::Primitive(name) if name.starts_with('{')));
        let is_queue = matches!(self.site.index().std_name(ty), Some("BinaryHeap" | "VecDeque"));
        if let Some(ty) = self.site.as_syntax(ty).filter(|_| is_queue && !is_guessed) {
            let (attrs, colon_token) = (Vec::new(), Default::default());
            local.pat =
                syn::PatType { attrs, pat: Box::new(local.pat.clone()), colon_token, ty: Box::new(ty) }
                    .into();
        }
    }
}
