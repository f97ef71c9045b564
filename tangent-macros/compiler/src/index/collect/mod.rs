//! The first pass: walks the crate's files and lists their items. Names are resolved once all are known.

mod attributes;
mod declarations;
mod macros;

use super::files::{self, Root};
use super::items::*;
use crate::syntax::macro_rules::MacroRules;
use crate::syntax::nesting;
use crate::syntax::options::Options;
use proc_macro2::{Span, TokenStream};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use syn::Item;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};

/// Of modules, `include!`s and macros inside each other. A file may include itself, and a macro may never end.
const MAX_DEPTH: usize = 256;

/// Files may include each other in a circle.
const MAX_READINGS: usize = 64;

/// The syntax that the second pass reads, by the number of its entry.
#[derive(Default)]
pub struct Syntax {
    pub types: Vec<Item>,
    pub traits: Vec<syn::ItemTrait>,
    pub impls: Vec<syn::ItemImpl>,
    pub functions: Vec<syn::Signature>,
    pub constants: Vec<(ModuleId, syn::Type)>,
}

/// Where the items being read stand.
#[derive(Clone)]
struct Setting {
    module: ModuleId,
    file: Option<FileId>,
    /// Where the file of a `mod name;` is looked for, and where one with `#[path]` is.
    directories: [PathBuf; 2],
    /// Those of a `#[grad]` on a module around them.
    options: Option<Options>,
    function: Option<FunctionId>,
    is_made_by_macro: bool,
    is_copyable: bool,
    depth: usize,
}

#[derive(Default)]
struct Collector {
    index: Crate,
    syntax: Syntax,
    /// The macros in scope by their place in the text, latest last.
    macros: Vec<(String, Rc<MacroRules>)>,
    macro_names: Arc<BTreeMap<String, Rules>>,
    /// Every macro so far, for the calls that name one by a path.
    all_macros: Vec<(String, Rc<MacroRules>)>,
    /// Calls of macros that are not defined yet.
    waiting: Vec<(syn::Macro, Setting)>,
    expanded_tokens: usize,
    /// How often each file has been read.
    readings: BTreeMap<PathBuf, usize>,
}

pub fn run(root: &Root) -> (Crate, Syntax) {
    let mut collector = Collector::default();
    let mut top = |name: &str| {
        let module = collector.module(Some(name.to_owned()), None, None, None);
        let (file, options, function) = (None, None, None);
        Setting {
            module,
            file,
            directories: Default::default(),
            options,
            function,
            is_made_by_macro: false,
            is_copyable: true,
            depth: 0,
        }
    };
    let (std, setting) = (top("std"), top("crate"));
    collector
        .items(&lexed(include_str!("../std_signatures.txt")).and_then(items_in).unwrap_or_default(), &std);
    match root {
        Root::Target { path, .. } | Root::File(path) => collector.file(path, true, &setting),
        Root::Doctest(text) | Root::Items(text) => {
            // As rustdoc does.
            let is_wrapped = matches!(root, Root::Doctest(_)) && !text.contains("fn main");
            let items =
                collector.parsed(&if is_wrapped { format!("fn main() {{ {text} }}") } else { text.clone() });
            collector.items(&items.unwrap_or_default(), &setting);
        }
    }
    collector.expand_waiting();
    let Collector { mut index, syntax, .. } = collector;
    index.edition = if let Root::Target { edition, .. } = root { *edition } else { files::NEWEST_EDITION };
    index.is_library = matches!(root, Root::Target { is_library: true, .. });
    index.is_detached = match root {
        Root::Target { .. } | Root::Doctest(_) => false,
        Root::File(_) => !index[ModuleId::ROOT].names.contains_key("main"),
        Root::Items(_) => true,
    };
    index[ModuleId::ROOT].is_open |= matches!(root, Root::Items(_));
    (index, syntax)
}

/// The items among some statements.
fn items_in(tokens: TokenStream) -> Option<Vec<Item>> {
    let statements = |input: ParseStream| {
        input.call(syn::Attribute::parse_inner)?;
        input.call(syn::Block::parse_within)
    };
    let statements = statements.parse2(tokens).ok()?;
    let item = |stmt| match stmt {
        syn::Stmt::Item(item) => Some(item),
        syn::Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token })
        | syn::Stmt::Expr(syn::Expr::Macro(syn::ExprMacro { attrs, mac }), semi_token) => {
            Some(Item::Macro(syn::ItemMacro { attrs, ident: None, mac, semi_token }))
        }
        other => crate::syntax::written_types::mentions(&other, "fn")
            .then(|| syn::parse_quote!(const _: () = { #other };)),
    };
    Some(statements.into_iter().filter_map(item).collect())
}

fn lexed(text: &str) -> Option<TokenStream> {
    let has_shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    text[if has_shebang { text.find('\n')? } else { 0 }..]
        .parse()
        .ok()
        .filter(|tokens: &TokenStream| nesting::fits_offline(tokens.clone()))
}

impl Setting {
    fn position(&self, span: Span) -> Position {
        Position { file: self.file, line: span.start().line, column: span.start().column }
    }
}

impl Collector {
    fn module(
        &mut self,
        name: Option<String>,
        visibility: Visibility,
        braces: Option<&syn::token::Brace>,
        outer: Option<&Setting>,
    ) -> ModuleId {
        let lines =
            braces.map_or(0..=usize::MAX, |it| it.span.open().start().line..=it.span.close().end().line);
        self.index.modules.push(Module {
            name,
            parent: outer.map(|it| it.module),
            visibility,
            file: outer.filter(|it| !it.is_made_by_macro).and_then(|it| it.file),
            lines,
            names: Default::default(),
            globs: Vec::new(),
            is_open: false,
            offer: None,
        });
        ModuleId(self.index.modules.len() - 1)
    }

    /// The items of a file. One that is missing is listed too, since it may appear.
    fn read(&mut self, path: &Path) -> (FileId, Option<Vec<Item>>) {
        let file = File::at(path);
        let readings = self.readings.entry(file.path.clone()).or_default();
        *readings += 1;
        let text = files::read(path).filter(|_| *readings <= MAX_READINGS);
        self.index.files.push(file);
        (FileId(self.index.files.len() - 1), text.and_then(|text| self.parsed(&text)))
    }

    fn parsed(&mut self, text: &str) -> Option<Vec<Item>> {
        lexed(text).inspect(|tokens| self.index.mentions.add(tokens.clone(), None)).and_then(items_in)
    }

    /// With `owns_directory`, its modules lie beside it, as those of a `mod.rs` do.
    fn file(&mut self, path: &Path, owns_directory: bool, setting: &Setting) {
        let (file, items) = self.read(path);
        let beside = path.parent().unwrap_or(path).to_owned();
        let nested = if owns_directory { beside.clone() } else { path.with_extension("") };
        let module = &mut self.index[setting.module];
        (module.file, module.is_open) = (Some(file), items.is_none());
        self.index.mentions.is_partial |= items.is_none();
        let setting = Setting {
            file: Some(file),
            directories: [nested, beside],
            is_made_by_macro: false,
            is_copyable: true,
            ..setting.clone()
        };
        self.items(&items.unwrap_or_default(), &setting);
    }

    fn items(&mut self, items: &[Item], setting: &Setting) {
        if setting.depth > MAX_DEPTH {
            return self.index[setting.module].is_open = true;
        }
        let setting = &Setting { depth: setting.depth + 1, ..setting.clone() };
        for item in items {
            match item {
                Item::Const(syn::ItemConst { vis, ident, ty, expr, .. })
                | Item::Static(syn::ItemStatic { vis, ident, ty, expr, .. }) => {
                    let id = self.constant(vis, ident, ty, expr, setting);
                    let (name, module) = (ident.unraw().to_string(), setting.module);
                    let formula = crate::syntax::formula(ty, expr).filter(|_| matches!(item, Item::Const(_)));
                    let visibility = self.visibility(vis, setting);
                    self.index.constant_items.insert(id, ConstantItem { name, module, visibility, formula });
                    self.initializer(ident, expr, setting);
                    self.blocks_in(|search| search.visit_expr(expr), setting);
                }
                Item::Enum(_) | Item::Struct(_) | Item::Type(_) => self.type_item(item, setting),
                Item::ExternCrate(it) => {
                    let path =
                        vec![if it.ident == "self" { "crate".to_owned() } else { format!("::{}", it.ident) }];
                    let name = it.rename.as_ref().map_or(&it.ident, |(_, name)| name);
                    self.bind(name, &it.vis, Meaning::Import(path), setting);
                }
                Item::Fn(function) => self.free_function(function, setting),
                Item::Impl(block) => self.impl_block(block, setting),
                Item::Macro(call) => self.macro_item(call, setting),
                Item::Mod(module) => self.submodule(module, setting),
                Item::Trait(definition) => self.trait_item(definition, setting),
                Item::Use(import) => self.import(import, Vec::new(), &import.tree, setting),
                _ => self.index[setting.module].is_open = true,
            }
        }
    }

    fn submodule(&mut self, item: &syn::ItemMod, outer: &Setting) {
        let (name, marks) = (item.ident.unraw().to_string(), attributes::flattened(&item.attrs));
        let (visibility, braces) =
            (self.visibility(&item.vis, outer), item.content.as_ref().map(|(braces, _)| braces));
        let module = self.module(Some(name.clone()), visibility, braces, Some(outer));
        self.bind(&item.ident, &item.vis, Meaning::Item(Namespace::Types, Definition::Module(module)), outer);
        let options = attributes::options(&marks, outer.options.as_ref());
        let mut setting = Setting { module, options, function: None, ..outer.clone() };
        let ([nested, beside], macros) = (&outer.directories, (self.macros.len(), self.macro_names.clone()));
        let given = attributes::path(&marks).map(|path| beside.join(path));
        match (&item.content, given) {
            (Some((_, items)), given) => {
                let directory = given.unwrap_or(nested.join(&name));
                setting.directories = [directory.clone(), directory];
                self.items(items, &setting);
            }
            (None, Some(path)) => self.file(&path, true, &setting),
            (None, None) => match nested.join(&name).join("mod.rs") {
                path if path.exists() => self.file(&path, true, &setting),
                _ => self.file(&nested.join(name + ".rs"), false, &setting),
            },
        }
        if !marks.iter().any(|it| attributes::is_named(it, "macro_use")) {
            self.macros.truncate(macros.0);
            self.macro_names = macros.1;
        }
    }

    fn import(&mut self, item: &syn::ItemUse, mut path: Vec<String>, tree: &syn::UseTree, setting: &Setting) {
        let mut push = |name: &syn::Ident| match path.is_empty() && item.leading_colon.is_some() {
            true => path.push(format!("::{name}")),
            false => path.extend((name != "self" || path.is_empty()).then(|| name.unraw().to_string())),
        };
        match tree {
            syn::UseTree::Path(it) => {
                push(&it.ident);
                self.import(item, path, &it.tree, setting);
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                push(ident);
                let name = match tree {
                    syn::UseTree::Rename(it) => it.rename.unraw().to_string(),
                    _ => path.last().map_or("", |last| last.trim_start_matches("::")).to_owned(),
                };
                self.bind_name(name, &item.vis, Meaning::Import(path), setting);
            }
            syn::UseTree::Glob(_) => {
                let visibility = self.visibility(&item.vis, setting);
                self.index[setting.module].globs.push(Glob { path, visibility, source: None });
            }
            syn::UseTree::Group(it) => {
                it.items.iter().for_each(|tree| self.import(item, path.clone(), tree, setting))
            }
        }
    }

    fn visibility(&self, written: &syn::Visibility, setting: &Setting) -> Visibility {
        self.index.visibility(written, setting.module)
    }

    fn bind(&mut self, name: &syn::Ident, visibility: &syn::Visibility, meaning: Meaning, setting: &Setting) {
        self.bind_name(name.unraw().to_string(), visibility, meaning, setting);
    }

    fn bind_name(&mut self, name: String, visibility: &syn::Visibility, meaning: Meaning, setting: &Setting) {
        let visibility = self.visibility(visibility, setting);
        self.index[setting.module].names.entry(name).or_default().push(Binding { meaning, visibility });
    }

    /// Gives each block that declares items a scope.
    fn blocks_in(&mut self, visit: impl FnOnce(&mut dyn for<'a> syn::visit::Visit<'a>), setting: &Setting) {
        visit(&mut Blocks { collector: self, setting: Setting { options: None, ..setting.clone() } });
    }
}

struct Blocks<'a> {
    collector: &'a mut Collector,
    setting: Setting,
}

impl syn::visit::Visit<'_> for Blocks<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        let Blocks { collector, setting } = self;
        let item = |stmt: &syn::Stmt| match stmt {
            syn::Stmt::Item(item) => Some(item.clone()),
            syn::Stmt::Macro(syn::StmtMacro { mac, .. }) if macros::may_declare(mac, collector) => {
                Some(Item::Macro(syn::ItemMacro {
                    attrs: Vec::new(),
                    ident: None,
                    mac: mac.clone(),
                    semi_token: None,
                }))
            }
            _ => None,
        };
        let items: Vec<Item> = block.stmts.iter().filter_map(item).collect();
        let (outer, macros) = (setting.module, (collector.macros.len(), collector.macro_names.clone()));
        if !items.is_empty() {
            setting.module = collector.module(None, None, Some(&block.brace_token), Some(setting));
            setting
                .function
                .into_iter()
                .for_each(|function| collector.index[function].blocks.push(setting.module));
            collector.items(&items, setting);
        }
        syn::visit::visit_block(self, block);
        self.setting.module = outer;
        self.collector.macros.truncate(macros.0);
        self.collector.macro_names = macros.1;
    }

    fn visit_item(&mut self, _: &Item) {}
}
