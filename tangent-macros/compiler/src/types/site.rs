//! Where a function stands in its crate.

use super::findings::Findings;
use super::plan::Plan;
use crate::index::{
    Context, Crate, Definition, FunctionId, Generic, Head, ModuleId, Namespace, Root, TypeId, names_of,
};
use crate::syntax::written_types::bare;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, OnceLock};

/// An index, and what has been worked out from it so far.
pub(super) struct Known {
    pub root: Root,
    pub index: Crate,
    pub findings: Vec<OnceLock<Findings>>,
    pub plan: OnceLock<Arc<Plan>>,
    pub families: OnceLock<super::kept::Families>,
    pub boxed: OnceLock<Vec<bool>>,
    pub wants_tangents: OnceLock<bool>,
    pub run_forward: OnceLock<BTreeSet<FunctionId>>,
    /// The functions that differentiated code may call.
    pub callees: OnceLock<BTreeSet<FunctionId>>,
    /// The functions that the trial of a shortcut may call.
    pub tried: OnceLock<BTreeSet<FunctionId>>,
    pub may_import_derivatives: OnceLock<bool>,
}

impl Known {
    pub fn read(root: Root) -> Arc<Known> {
        let index = Crate::read(&root);
        let findings = index.functions.iter().map(|_| OnceLock::new()).collect();
        Arc::new(Known {
            root,
            index,
            findings,
            plan: OnceLock::new(),
            families: OnceLock::new(),
            boxed: OnceLock::new(),
            wants_tangents: OnceLock::new(),
            run_forward: OnceLock::new(),
            callees: OnceLock::new(),
            tried: OnceLock::new(),
            may_import_derivatives: OnceLock::new(),
        })
    }
}

#[derive(Clone)]
pub struct Site {
    pub(super) known: Arc<Known>,
    pub plan: Arc<Plan>,
    /// That of the module, the impl or the trait. The function's own generics are not in it.
    pub context: Arc<Context>,
    /// `None` if the index does not have it, as when another crate's macro makes it.
    pub function: Option<FunctionId>,
}

impl Default for Site {
    /// In a crate of which nothing is known.
    fn default() -> Site {
        static EMPTY: LazyLock<Arc<Known>> = LazyLock::new(|| Known::read(Root::Items(String::new())));
        Site::new(EMPTY.clone(), ModuleId::ROOT)
    }
}

impl Site {
    pub(super) fn new(known: Arc<Known>, module: ModuleId) -> Site {
        let plan = known.plan.get().cloned().unwrap_or_default();
        Site { known, plan, context: Arc::new(Context::of(module)), function: None }
    }

    pub fn index(&self) -> &Crate {
        &self.known.index
    }

    pub fn module(&self) -> ModuleId {
        self.context.module
    }

    pub fn in_module(&self, module: ModuleId) -> Site {
        Site { context: Arc::new(Context::of(module)), function: None, ..self.clone() }
    }

    /// The same, for code that sees these generics.
    pub fn among(&self, module: ModuleId, generics: &[Generic]) -> Site {
        let context = Context { generics: generics.to_vec(), ..Context::of(module) };
        Site { context: Arc::new(context), ..self.in_module(module) }
    }

    pub fn at(&self, function: FunctionId) -> Site {
        let mut context = self.index().context(function);
        context.generics.truncate(context.generics.len() - self.index()[function].generics.len());
        Site { context: Arc::new(context), function: Some(function), ..self.clone() }
    }

    /// With the crate's plan, which `make` works out the first time.
    pub fn planned(self, make: impl FnOnce(&Site) -> Plan) -> Site {
        Site { plan: self.known.plan.get_or_init(|| Arc::new(make(&self))).clone(), ..self }
    }

    pub fn unplanned(&self) -> Site {
        Site { plan: Default::default(), ..self.clone() }
    }

    /// The struct or enum of the crate's that a path names. An alias is none.
    pub fn own_type(&self, path: &syn::Path) -> Option<TypeId> {
        let (index, found) =
            (self.index(), self.index().resolve(self.module(), &names_of(path), Namespace::Types)?);
        match found.definition {
            Definition::Type(id)
                if found.left == 0 && index[id].aliased.is_none() && index[id].module != ModuleId::STD =>
            {
                Some(id)
            }
            _ => None,
        }
    }

    /// The same through aliases, and for `Self`.
    pub fn type_named(&self, ty: &syn::Type) -> Option<TypeId> {
        match self.index().type_of(&self.context, ty).head {
            Head::Named(id) if self.index()[id].module != ModuleId::STD => Some(id),
            _ => None,
        }
    }

    /// That of a function here, with the generics of the block around it and its own.
    pub fn context_with(&self, lists: [&syn::Generics; 2]) -> Context {
        let mut context = Context::clone(&self.context);
        for list in lists {
            let generics = self.index().generics_of(&context, list);
            context.generics.retain(|known| generics.iter().all(|it| it.name != known.name));
            context.generics.extend(generics);
        }
        context
    }

    /// See [`Crate::is_inert`].
    pub fn is_inert(&self, ty: &syn::Type, lists: [&syn::Generics; 2]) -> bool {
        lists.iter().any(|it| it.type_params().next().is_some()) && {
            let context = self.context_with(lists);
            self.index().is_inert(&context, &self.index().type_of(&context, ty))
        }
    }

    pub fn has_derive(&self, id: TypeId) -> bool {
        self.index().is_derived(id) || self.plan.types.contains_key(&id)
    }

    /// Whether a type lacks `Clone`, and can be copied as a gradient is.
    pub fn is_copied_by_derive(&self, ty: &syn::Type) -> bool {
        let (index, mut own) = (self.index(), Vec::new());
        index.type_of(&self.context, ty).any(&mut |it| {
            own.extend(if let (Head::Named(id), None) = (&it.head, index.std_name(it)) {
                Some((*id, it.clone()))
            } else {
                None
            });
            false
        });
        let is_clone = |(id, ty): &(TypeId, _)| {
            index[*id].derives.contains("Clone")
                || index.impls_for("Clone", ty).iter().any(|it| index[it.0].module != ModuleId::STD)
        };
        !own.iter().all(is_clone) && own.iter().all(|it| self.has_derive(it.0))
    }

    /// Whether a name, which may stand in the middle of a path, is that of a type with the derive.
    pub fn names_derived(&self, name: &syn::Ident) -> bool {
        match self.own_type(&name.clone().into()) {
            Some(id) => self.has_derive(id),
            None => (0..)
                .map(TypeId)
                .zip(&self.index().types)
                .any(|(id, it)| *name == it.name && self.has_derive(id)),
        }
    }

    /// Whether a type surely takes no lifetime and no other argument.
    pub fn is_plain_type(&self, ty: &syn::Type) -> bool {
        let syn::Type::Path(syn::TypePath { qself: None, path }) = bare(ty) else { return false };
        self.own_type(path)
            .is_some_and(|id| self.index()[id].lifetimes == 0 && self.index()[id].generics.is_empty())
    }
}
