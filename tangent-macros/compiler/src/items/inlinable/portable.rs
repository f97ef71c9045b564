//! Whether the text of a helper from another module compiles in its caller, and means the same there.

use crate::index::{Definition, Head, Namespace, Type, TypeId, names_of};
use crate::syntax::desugar;
use crate::syntax::tokens::is_among;
use crate::types::{Called, Site};
use syn::visit::{self, Visit};

/// The methods of std's traits that need an import, which the caller's module may lack.
pub const IMPORTED: &str = "add add_assign borrow borrow_mut deref deref_mut div div_assign index index_mut mul mul_assign neg not \
    rem rem_assign sub sub_assign type_id";

/// `item` is desugared, so its locals are told from the items that it names.
pub fn is_portable(called: Called, item: &syn::ItemFn, caller: &Site) -> bool {
    let (index, findings) = (caller.index(), called.findings());
    let is_open = |id: TypeId| index[id].fields().all(|it| index.is_visible(it.visibility, caller.module()));
    let hides_field = |ty: &Type| {
        ty.any(&mut |it| matches!(it.head, Head::Named(id) if index.std_name(it).is_none() && !is_open(id)))
    };
    let is_callable = |it: Called| match index.impl_of(it.id).and_then(|block| block.of.as_ref()) {
        _ if it.marked_trait().is_some() => true,
        Some(_) => findings.unnamed_calls.contains(&it.id),
        None => index.is_visible(it.visibility, caller.module()),
    };
    let mut names = Names { called, caller, are_same: true };
    names.visit_item_fn(item);
    names.are_same
        && index.is_visible(called.visibility.filter(|_| called.std_trait().is_none()), caller.module())
        && !findings.calls_unknown
        && findings.opened.iter().all(|&id| is_open(id))
        && !findings.locals.values().chain(&findings.values).chain([&called.result]).any(hides_field)
        && findings.calls.iter().all(|&id| is_callable(caller.called(id)))
}

struct Names<'a> {
    called: Called<'a>,
    caller: &'a Site,
    are_same: bool,
}

impl Names<'_> {
    fn is_called(&self, name: &syn::Ident) -> bool {
        self.called.findings().calls.iter().any(|&id| *name == self.caller.index()[id].name)
    }

    fn means_the_same(&self, path: &syn::Path) -> bool {
        let (index, names) = (self.caller.index(), names_of(path));
        [Namespace::Types, Namespace::Values].into_iter().all(|namespace| {
            let [there, here] =
                [self.called.module, self.caller.module()].map(|it| index.resolve(it, &names, namespace));
            // A longer path into the crate may pass something private. The visibility of functions is known.
            let is_visible = there.as_ref().is_none_or(|found| match found.definition {
                _ if !found.is_certain => false,
                Definition::Foreign(_) | Definition::Variant(..) => true,
                Definition::Type(id) if index[id].module == crate::index::ModuleId::STD => true,
                _ => {
                    names.len() == 1
                        || names.len() - found.left == 1 && self.is_called(&path.segments[1].ident)
                }
            });
            there == here && is_visible
        })
    }
}

impl Visit<'_> for Names<'_> {
    fn visit_path(&mut self, path: &syn::Path) {
        let is_local = path.get_ident().is_some_and(|name| desugar::local_name(name).is_some());
        self.are_same &= is_local || self.means_the_same(path);
        visit::visit_path(self, path);
    }

    /// One that is not a local names a constant.
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.visit_path(&pattern.ident.clone().into());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.are_same &= !is_among(&call.method.to_string(), IMPORTED) || self.is_called(&call.method);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        match crate::lower::macro_arguments(call) {
            Some(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            None => self.are_same = false,
        }
        // A format string may name a constant.
        self.are_same &=
            !call.tokens.to_string().split('{').skip(1).any(|it| it.starts_with(char::is_uppercase));
    }

    fn visit_item_use(&mut self, _: &syn::ItemUse) {
        self.are_same = false;
    }
}
