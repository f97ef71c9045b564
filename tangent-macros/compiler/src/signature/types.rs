//! From a type as it is written to what the compiler knows about it.

use crate::index::{Context, Definition, Head, Namespace, Owner, Type as IndexType};
use crate::ir::{FloatKind, SeqKind, Ty};
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::{
    as_ident, bare, bounds_of, constructor, last_segment, mentions, peeled, shows_lifetime,
};
use crate::types::{Coarsening, Site};
use std::collections::BTreeMap;
use std::sync::Arc;
use syn::{Generics, Type};

/// Whether a bound is `Float` or, by its name, an alias of it. rustc confirms that.
fn is_float_trait(bound: &syn::Path, site: &Site) -> bool {
    let (index, name) = (site.index(), last_segment(bound).0);
    let is_named_so = |name: &str| {
        ["Float", "Real", "RealField", "Scalar"]
            .iter()
            .any(|word| name.trim_end_matches("Type").ends_with(word))
    };
    let bounds = index.bounds_of(&site.context, &Head::Opaque.of([index.bound(&site.context, bound)]));
    // The methods of a trait of the crate's would clash with those of `Float`.
    let has_methods = |it: &IndexType| matches!(it.head, Head::Trait(id) if index.functions.iter().any(|it| it.owner == Owner::Trait(id)));
    bounds.iter().any(|it| it.foreign_name().is_some_and(is_named_so))
        || is_named_so(&name) && !bounds.iter().any(has_methods)
}

/// Reads types as they are written inside one function.
#[derive(Clone, Default)]
pub struct Types {
    /// Each type parameter in scope, and whether it is a float. `Self` is one inside a trait.
    parameters: BTreeMap<String, bool>,
    /// Those that are floats.
    floats: Vec<String>,
    /// With all of them.
    context: Arc<Context>,
    this: Option<Type>,
    /// The structs and aliases beside a tuned function.
    pub records: Arc<BTreeMap<String, Ty>>,
    pub site: Site,
}

impl Types {
    /// The type that `Self` stands for.
    pub fn this(&self) -> Option<&Type> {
        self.this.as_ref()
    }

    pub fn has_parameters(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// `lists` are the generics of the function and of the block around it.
    pub fn new(lists: [&Generics; 2], this: Option<&Type>, is_in_trait: bool, site: &Site) -> Types {
        let mut parameters = BTreeMap::new();
        for param in lists.iter().flat_map(|generics| generics.type_params()) {
            let mut bounds = lists.iter().flat_map(|generics| bounds_of(&param.ident, generics));
            let is_float = bounds.any(|bound| is_float_trait(bound, site));
            parameters.insert(param.ident.to_string(), is_float);
        }
        if is_in_trait {
            parameters.insert("Self".to_owned(), false);
        }
        Types {
            floats: parameters.iter().filter(|it| *it.1).map(|it| it.0.clone()).collect(),
            context: Arc::new(site.context_with(lists)),
            parameters,
            records: Arc::default(),
            site: site.clone(),
            this: this.filter(|this| !mentions(this, "Self")).cloned(),
        }
    }

    pub fn of(&self, ty: &Type) -> Ty {
        match bare(ty) {
            Type::Reference(to) => Ty::reference(to.mutability.is_some(), self.of(&to.elem)),
            Type::Slice(slice) => Ty::seq(SeqKind::Slice, self.of(&slice.elem)),
            Type::Array(array) => Ty::seq(self.array_of(&array.len), self.of(&array.elem)),
            Type::Tuple(tuple) if tuple.elems.is_empty() => Ty::Discrete,
            Type::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|part| self.of(part)).collect()),
            Type::Never(_) => Ty::Discrete,
            Type::Path(syn::TypePath { qself: None, path }) => self.of_path(ty, path),
            _ => Ty::Unknown,
        }
    }

    pub fn array_of(&self, len: &syn::Expr) -> SeqKind {
        SeqKind::array(self.site.index().constant(&self.context, len).number())
    }

    /// A generic one may also be a `bool` or a `char`, which have no arithmetic.
    pub fn is_integer_constant(&self, path: &syn::Path) -> bool {
        let (index, names) = (self.site.index(), crate::index::names_of(path));
        let found = index.resolve(self.context.module, &names, Namespace::Values).filter(|it| it.is_certain);
        matches!(&names[..], [name] if self.context.generic(name).is_some())
            || matches!(found.map(|it| it.definition), Some(Definition::Constant(id)) if index[id].is_integer())
    }

    /// For the types that inference has found in the function.
    pub fn coarsening(&self) -> Coarsening<'_> {
        self.site.coarsening(&self.floats)
    }

    /// The function's generics, and those of the block around it.
    pub fn generics(&self) -> &[crate::index::Generic] {
        &self.context.generics
    }

    pub fn is_parameter(&self, name: &syn::Ident) -> bool {
        self.parameters.contains_key(&name.to_string())
    }

    /// Whether a type is a library's matrix or array with generic arguments, one of which may be a view's storage.
    pub fn may_be_view(&self, ty: &Type) -> bool {
        cfg!(feature = "libraries")
            && constructor(peeled(ty)).is_some_and(|(name, arguments)| {
                is_among(&name, "ArrayBase Matrix RowVector SquareMatrix Vector")
                    && arguments.len() > 1
                    && arguments.iter().filter_map(|it| as_ident(it)).any(|it| self.is_parameter(it))
            })
    }

    pub(super) fn shows_lifetime(&self, ty: &Type) -> bool {
        shows_lifetime(ty) || (mentions(ty, "Self") && self.this.as_ref().is_some_and(shows_lifetime))
    }

    /// The last name of a path, or none if that is a type of the crate's, whatever it is called.
    pub fn std_name<'n>(&self, path: &syn::Path, name: &'n str) -> &'n str {
        if self.site.own_type(path).is_some() { "" } else { name }
    }

    /// Whether a type is one of the crate's that has floats and the derive.
    fn may_vary(&self, ty: &Type) -> bool {
        let (index, context) = (self.site.index(), &self.site.context);
        self.site.type_named(ty).is_some_and(|id| {
            self.site.has_derive(id) && index.may_carry(context, &index.type_of(context, ty))
        })
    }

    fn of_path(&self, ty: &Type, path: &syn::Path) -> Ty {
        let Some(first) = path.segments.first().map(|first| first.ident.to_string()) else {
            return Ty::Unknown;
        };
        match (self.parameters.get(&first), path.segments.len()) {
            (Some(true), 1) => return Ty::Float(FloatKind::Generic(first)),
            (Some(_), _) => return Ty::Unknown,
            (None, 1) if first == "Self" => {
                return self.this.as_ref().map_or(Ty::Named(None), |this| self.of(this));
            }
            (None, _) if first == "Self" => return Ty::Unknown,
            (None, _) => {}
        }
        let (name, arguments) = last_segment(path);
        let discrete_if =
            |content: &Type| if self.of(content).is_discrete() { Ty::Discrete } else { Ty::Unknown };
        match (self.std_name(path, &name), &arguments[..]) {
            ("f64" | "f32", []) => Ty::FLOAT,
            ("u8" | "u16" | "u32" | "u64" | "u128" | "usize", []) => Ty::Int,
            ("i8" | "i16" | "i32" | "i64" | "i128" | "isize", []) => Ty::Int,
            ("bool", []) => Ty::Bool,
            ("char" | "str" | "String" | "RangeFull", []) | ("PhantomData", [_]) => Ty::Discrete,
            ("Vec", [element]) => Ty::seq(SeqKind::Vec, self.of(element)),
            ("Option", [value]) => Ty::option(self.of(value)),
            ("Result", [value, error @ ..]) => {
                let (value, error) =
                    (self.of(value), error.first().map_or(Ty::Unknown, |error| self.of(error)));
                if value.lends_mutably() { Ty::option(value) } else { Ty::result(value, error) }
            }
            ("Result", []) if mentions(path, "fmt") => Ty::result(Ty::Discrete, Ty::Discrete),
            // A range of floats is not discrete: calling it so would drop the derivatives of its ends.
            ("Range" | "RangeInclusive" | "RangeFrom" | "RangeTo" | "RangeToInclusive", [content])
            | ("Box" | "Rc" | "Arc" | "VecDeque" | "HashSet" | "BTreeSet", [content, ..]) => {
                discrete_if(content)
            }
            ("HashMap" | "BTreeMap", [key, content, ..]) if !self.may_vary(key) => discrete_if(content),
            (_, []) if let Some(known) = self.record(path, &name).filter(|it| it.borrows()) => known.clone(),
            _ if self.shows_lifetime(ty) => Ty::Unknown,
            _ => match self.record(path, &name) {
                Some(Ty::Named(None)) => {
                    let instance = self.site.index().type_of(&self.context, ty);
                    Ty::Named(None).or(&self.coarsening().of(&instance))
                }
                known => known.cloned().unwrap_or(Ty::Named(None)),
            },
        }
    }

    /// `name` ends the path.
    fn record(&self, path: &syn::Path, name: &str) -> Option<&Ty> {
        let records = Some(&self.records).filter(|it| !it.is_empty())?;
        match path.segments.len() {
            1 => records.get(name),
            _ => records.get(&crate::types::record_key(self.site.own_type(path)?)),
        }
    }
}
