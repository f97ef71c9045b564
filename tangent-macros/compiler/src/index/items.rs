//! The entries of the index.

pub use super::ids::*;
use super::ty::Type;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

#[derive(Default)]
pub struct Crate {
    pub files: Vec<File>,
    pub modules: Vec<Module>,
    pub types: Vec<TypeItem>,
    pub traits: Vec<Trait>,
    pub impls: Vec<Impl>,
    pub functions: Vec<Function>,
    /// The types of the constants and statics.
    pub constants: Vec<Type>,
    /// The values of those that are integer literals.
    pub numbers: BTreeMap<ConstantId, usize>,
    /// Where each is declared.
    pub constant_items: BTreeMap<ConstantId, ConstantItem>,
    /// The values of constants, statics and associated constants, unless they are plain data.
    pub initializers: Vec<Initializer>,
    pub templates: Vec<Template>,
    /// The names of the types in a `value!`.
    pub valued: BTreeSet<String>,
    /// Every function by its name, those of std's signatures included.
    pub named: BTreeMap<String, Vec<FunctionId>>,
    /// The impls by the last name of their trait.
    pub impls_of: BTreeMap<String, Vec<ImplId>>,
    /// The constants of inherent impls with their types, by their names.
    pub associated_constants: BTreeMap<String, Vec<(ImplId, Type, ConstantItem)>>,
    pub macros: BTreeMap<String, Macro>,
    pub mentions: super::mentions::Mentions,
    /// Other crates can name its public items.
    pub is_library: bool,
    /// The root is a file whose place in its crate is unknown, so `crate::` and `super::` may mean anything.
    pub is_detached: bool,
    pub edition: u16,
    /// A field, a result or a collection in a signature holds a closure.
    pub keeps_closures: bool,
}

macro_rules! lists {
    ($($Id:ident: $list:ident[$Entry:ty],)*) => {$(
        impl Index<$Id> for Crate {
            type Output = $Entry;

            fn index(&self, id: $Id) -> &$Entry {
                &self.$list[id.0]
            }
        }

        impl IndexMut<$Id> for Crate {
            fn index_mut(&mut self, id: $Id) -> &mut $Entry {
                &mut self.$list[id.0]
            }
        }
    )*};
}

lists! {
    FileId: files[File],
    ModuleId: modules[Module],
    TypeId: types[TypeItem],
    TraitId: traits[Trait],
    ImplId: impls[Impl],
    FunctionId: functions[Function],
    ConstantId: constants[Type],
}

/// The text of a macro's rules. `None` where `cfg` or a namesake leaves it open which rules are meant.
pub type Rules = Option<Arc<str>>;

/// What holds for all the macros of one name.
pub struct Macro {
    /// It may write to what it is given.
    pub may_write: bool,
    pub rules: Rules,
}

pub struct ConstantItem {
    pub name: String,
    pub module: ModuleId,
    pub visibility: Visibility,
    /// Its value, if that is arithmetic on numbers and other constants. Each literal has the type as a suffix.
    pub formula: Option<String>,
}

pub struct Initializer {
    pub name: String,
    pub module: ModuleId,
    pub text: String,
}

pub struct File {
    pub path: PathBuf,
    /// Its length and the time of its last change, if it exists.
    pub stamp: Option<(u64, SystemTime)>,
}

/// Where something is written. Lines count from 1, and columns from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub struct Position {
    pub file: Option<FileId>,
    pub line: usize,
    pub column: usize,
}

/// A module, or a block that declares items.
pub struct Module {
    /// `None` for a block.
    pub name: Option<String>,
    pub parent: Option<ModuleId>,
    pub visibility: Visibility,
    pub file: Option<FileId>,
    pub lines: RangeInclusive<usize>,
    pub names: BTreeMap<String, Vec<Binding>>,
    pub globs: Vec<Glob>,
    /// Something that the index cannot read may declare more names in it.
    pub is_open: bool,
    /// Where it has `differentiable!()`.
    pub offer: Option<Position>,
}

/// The module within which an item can be named, or `None` for `pub`.
pub type Visibility = Option<ModuleId>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Namespace {
    Types,
    Values,
}

pub struct Binding {
    pub meaning: Meaning,
    pub visibility: Visibility,
}

pub enum Meaning {
    Item(Namespace, Definition),
    Import(Vec<String>),
}

pub struct Glob {
    pub path: Vec<String>,
    pub visibility: Visibility,
    pub source: Option<Definition>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Definition {
    Module(ModuleId),
    Type(TypeId),
    Variant(TypeId, usize),
    Trait(TraitId),
    Function(FunctionId),
    Constant(ConstantId),
    /// Something of another crate's, by its path.
    Foreign(Vec<String>),
}

#[derive(Clone, Default)]
pub struct Generic {
    pub name: String,
    pub bounds: Vec<Type>,
    pub is_constant: bool,
}

/// A struct, an enum or an alias.
pub struct TypeItem {
    pub name: String,
    pub module: ModuleId,
    pub visibility: Visibility,
    pub position: Position,
    pub lifetimes: usize,
    pub generics: Vec<Generic>,
    /// A struct has one, with its own name.
    pub variants: Vec<Variant>,
    pub is_enum: bool,
    pub is_conditional: bool,
    pub aliased: Option<Type>,
    pub derives: BTreeSet<String>,
    /// Its definition, if that can be copied.
    pub text: Option<String>,
}

pub struct Variant {
    pub name: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    /// Its name or its number.
    pub name: String,
    pub ty: Type,
    pub visibility: Visibility,
    pub is_marked_constant: bool,
    pub is_conditional: bool,
}

pub struct Trait {
    pub name: String,
    pub module: ModuleId,
    pub visibility: Visibility,
    pub generics: Vec<Generic>,
    pub supertraits: Vec<Type>,
    /// The names of its associated types, sorted.
    pub associated: Vec<String>,
    /// Its own items allow `dyn`.
    pub has_dyn_items: bool,
    pub marking: Option<Marking>,
}

pub struct Impl {
    pub module: ModuleId,
    pub generics: Vec<Generic>,
    pub this: Type,
    /// The trait, as a bound.
    pub of: Option<Type>,
    pub associated: BTreeMap<String, Type>,
    pub functions: Vec<FunctionId>,
    pub marking: Option<Marking>,
    /// The block without its functions and constants.
    pub header: String,
    /// See [`Function::is_copyable`].
    pub is_copyable: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Owner {
    Module,
    /// It is declared inside this function.
    Function(FunctionId),
    Impl(ImplId),
    Trait(TraitId),
}

pub struct Function {
    pub name: String,
    pub module: ModuleId,
    pub owner: Owner,
    pub visibility: Visibility,
    /// Of its name.
    pub position: Position,
    /// Its own. Those of an impl or a trait are there.
    pub generics: Vec<Generic>,
    /// The receiver, if there is one, comes first.
    pub parameters: Vec<Parameter>,
    pub has_receiver: bool,
    pub result: Type,
    /// Its result shows a bound `Fn`. In [`Type`], `FnMut` and aliases look the same.
    pub is_result_written_as_fn: bool,
    /// See [`crate::syntax::written_types::can_be_tried`].
    pub is_tried_in_trait: bool,
    pub marking: Option<Marking>,
    pub has_template: bool,
    /// It has `#[grad(skip)]`.
    pub is_skipped: bool,
    /// An attribute that the index does not know may change it, or give it a derivative.
    pub may_be_changed: bool,
    pub is_made_by_macro: bool,
    /// Its text means what it does to rustc. That of a macro's item may not, for hygiene or `cfg`.
    pub is_copyable: bool,
    /// `None` for a trait's required method.
    pub source: Option<Source>,
    /// The blocks in its body that declare items.
    pub blocks: Vec<ModuleId>,
    /// The crate's macros that are in scope by their place in the text.
    pub macros: Arc<BTreeMap<String, Rules>>,
}

pub struct Parameter {
    pub name: Option<String>,
    pub ty: Type,
    pub is_marked_constant: bool,
}

pub struct Source {
    /// The attributes and the visibility.
    pub lead: String,
    /// The signature and the body, with their lines.
    pub text: String,
    /// A macro's fragment in it, such as `a + b` for an `$e`, has lost the invisible brackets that keep it together.
    pub hides_groups: bool,
    /// It, or something in it, has a `#[cfg]`.
    pub is_conditional: bool,
    pub has_checkpoint: bool,
    pub start: Position,
}

impl Source {
    /// Where a place in `text` is in the file.
    pub fn position_of(&self, place: proc_macro2::LineColumn) -> Position {
        let column = place.column + if place.line == 1 { self.start.column } else { 0 };
        Position { line: self.start.line + place.line.saturating_sub(1), column, ..self.start }
    }
}

/// What the `#[grad]` on an item, or on a block around it, asks for.
#[derive(Clone)]
pub struct Marking {
    pub order: usize,
    /// The names in `wrt` and `out`, if `wrt` is given.
    pub varying: Option<Vec<String>>,
    pub name: Option<String>,
    pub is_direct: bool,
    pub is_foreign: bool,
    /// Its derivatives are just those of its body.
    pub is_ordinary: bool,
    pub checks_finite: bool,
}

/// An `#[adjoint]` or a `#[tangent]`.
pub struct Template {
    pub module: ModuleId,
    pub is_adjoint: bool,
    /// Of the function that it is for.
    pub path: Vec<String>,
    /// The name that differentiated code calls.
    pub name: String,
    pub is_renamed: bool,
    pub has_float_result: bool,
    /// The attribute's arguments, and the function that it stands on.
    pub text: (String, String),
}

impl TypeItem {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

impl Crate {
    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    /// A module and those around it, innermost first.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&inner| self[inner].parent)
    }

    /// The module that `self::` means.
    pub fn named_module(&self, module: ModuleId) -> ModuleId {
        self.ancestors(module).find(|&it| self[it].name.is_some()).unwrap_or(module)
    }

    pub(super) fn visibility(&self, written: &syn::Visibility, module: ModuleId) -> Visibility {
        let outward: Vec<ModuleId> = self.ancestors(module).filter(|&it| self[it].name.is_some()).collect();
        let names = match written {
            syn::Visibility::Public(_) => return None,
            syn::Visibility::Restricted(within) => super::names_of(&within.path),
            syn::Visibility::Inherited => Vec::new(),
        };
        // Such a path can only lead to one of the modules around.
        let count = |test: &dyn Fn(&str) -> bool| names.iter().filter(|it| test(it)).count();
        let (up, down) = (count(&|it| it == "super"), count(&|it| !["crate", "self", "super"].contains(&it)));
        let is_relative = names.first().is_none_or(|it| it == "self" || it == "super");
        let steps = if is_relative { up } else { outward.len().saturating_sub(1) }.saturating_sub(down);
        Some(outward.get(steps).copied().unwrap_or(ModuleId::ROOT))
    }

    pub fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        visibility.is_none_or(|within| self.ancestors(from).any(|it| it == within))
    }

    /// The impl that holds a function.
    pub fn impl_of(&self, function: FunctionId) -> Option<&Impl> {
        if let Owner::Impl(block) = self[function].owner { Some(&self[block]) } else { None }
    }

    /// The last name of another crate's trait, if an impl of it holds the function.
    pub fn foreign_trait_of(&self, function: FunctionId) -> Option<&str> {
        self.impl_of(function)?.of.as_ref()?.foreign_name()
    }
}
