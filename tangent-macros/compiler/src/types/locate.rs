//! Finds the crate that a macro's input belongs to, and the input in that crate's index.

use super::site::{Known, Site};
use crate::index::{self, Context, Crate, FunctionId, ModuleId, Position, Root};
use crate::syntax::tokens::fingerprint;
use proc_macro2::Span;
use quote::{ToTokens, quote};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use syn::ext::IdentExt;
use syn::visit::Visit;

/// An editor expands many crates in one process.
const MAX_CACHED: usize = 16;

/// The indices that were read last. It changes no result, since an index follows from its files.
static CACHE: Mutex<Vec<Arc<Known>>> = Mutex::new(Vec::new());

fn known(root: Root) -> Arc<Known> {
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = cache().extract_if(.., |it| it.root == root).last().filter(|it| it.index.is_current());
    let known = cached.unwrap_or_else(|| Known::read(root));
    cache().insert(0, known.clone());
    cache().truncate(MAX_CACHED);
    known
}

fn file_of(span: Span) -> Option<PathBuf> {
    span.local_file()?.canonicalize().ok()
}

/// The crate that holds a file of Rust.
fn crate_of(path: &Path) -> Option<Arc<Known>> {
    let holds = |known: &Arc<Known>| known.index.files.iter().any(|file| file.path == path);
    let alone = path.extension().is_some_and(|it| it == "rs").then(|| Root::File(path.to_owned()));
    index::roots().into_iter().chain(alone).map(known).find(holds)
}

impl Crate {
    pub fn is_at(&self, position: Position, span: Span) -> bool {
        (position.line, position.column) == (span.start().line, span.start().column)
            && position.file.is_some_and(|file| Some(&self[file].path) == file_of(span).as_ref())
    }

    /// The function with this name and body. Its place tells copies apart, as a macro makes them.
    fn find(&self, sig: &syn::Signature, body: Option<&syn::Block>) -> Option<FunctionId> {
        let mut found: Vec<FunctionId> = self.namesakes(&sig.ident.unraw().to_string()).collect();
        found.retain(|&it| self[it].module != ModuleId::STD);
        let here: Vec<FunctionId> =
            found.iter().copied().filter(|&it| self.is_at(self[it].position, sig.ident.span())).collect();
        if let [only] = here[..] {
            return Some(only);
        }
        let wanted = body.map(|body| fingerprint(quote!(#sig #body)));
        let is_same = |it: &FunctionId| {
            self[*it].source.as_ref().and_then(|it| it.text.parse().ok()).map(fingerprint) == wanted
        };
        let same: Vec<FunctionId> =
            if here.is_empty() { found } else { here }.into_iter().filter(is_same).collect();
        same.first().copied().filter(|_| same.len() == 1)
    }

    /// The innermost module or block around a place in a file.
    fn module_at(&self, path: &Path, line: usize) -> Option<ModuleId> {
        let holds = |it: &index::Module| {
            it.file.is_some_and(|file| self[file].path == path) && it.lines.contains(&line)
        };
        self.modules.iter().rposition(holds).map(ModuleId)
    }
}

#[derive(Default)]
struct FirstFunction<'a>(Option<(&'a syn::Signature, Option<&'a syn::Block>)>);

impl<'a> Visit<'a> for FirstFunction<'a> {
    fn visit_item_fn(&mut self, it: &'a syn::ItemFn) {
        self.0.get_or_insert((&it.sig, Some(&it.block)));
    }

    fn visit_impl_item_fn(&mut self, it: &'a syn::ImplItemFn) {
        self.0.get_or_insert((&it.sig, Some(&it.block)));
    }

    fn visit_trait_item_fn(&mut self, it: &'a syn::TraitItemFn) {
        self.0.get_or_insert((&it.sig, it.default.as_ref()));
    }
}

impl Site {
    /// The module in which a token stands.
    pub fn around(span: Span) -> Option<Site> {
        let path = file_of(span)?;
        let known = crate_of(&path)?;
        Some(Site::new(known.clone(), known.index.module_at(&path, span.start().line)?))
    }

    /// The doctests in the file of the macro that is being expanded, among those that mention `word`.
    pub fn doctests(word: &str) -> impl Iterator<Item = Site> {
        let blocks = file_of(Span::call_site()).map(|path| index::doctests(&path)).unwrap_or_default();
        let blocks = blocks.into_iter().filter(move |code| code.contains(word));
        blocks.map(|code| Site::new(known(Root::Doctest(code)), ModuleId::ROOT))
    }

    /// The module that holds the item of an attribute with these `arguments`.
    pub fn of_item(item: &syn::Item, arguments: &impl ToTokens) -> Site {
        let mut first = FirstFunction::default();
        first.visit_item(item);
        let holder = |site: Site| {
            let (sig, body) = first.0?;
            Some(site.in_module(site.index()[site.index().find(sig, body)?].module))
        };
        let name = first.0.map(|(sig, _)| &sig.ident);
        let paths = name.map(|it| it.span()).into_iter().chain([Span::call_site()]).filter_map(file_of);
        let in_crate = paths.filter_map(|path| crate_of(&path)).map(|known| Site::new(known, ModuleId::ROOT));
        let head = name.map(ToString::to_string).unwrap_or_default();
        let alone = || {
            Site::new(Known::read(Root::Items(quote!(#[grad(#arguments)] #item).to_string())), ModuleId::ROOT)
        };
        // The tokens of a macro's items do not say where it is called.
        let has_no_copy =
            |site: &Site| !site.index().namesakes(&head).any(|it| site.index()[it].is_made_by_macro);
        let around = || Site::around(name?.span()).filter(has_no_copy);
        in_crate.chain(Site::doctests(&head)).find_map(holder).or_else(around).unwrap_or_else(alone)
    }

    /// The module that holds a template.
    pub fn of_template(function: &syn::ItemFn) -> Site {
        let wanted = fingerprint(syn::ItemFn { attrs: Vec::new(), ..function.clone() }.into_token_stream());
        let holder = |site: Site| {
            let same = site
                .index()
                .templates
                .iter()
                .filter(|it| it.text.1.parse().is_ok_and(|it| fingerprint(it) == wanted));
            let [template] = same.collect::<Vec<_>>()[..] else { return None };
            Some(site.in_module(template.module))
        };
        let name = &function.sig.ident;
        Site::around(name.span())
            .into_iter()
            .chain(Site::doctests(&name.to_string()))
            .find_map(holder)
            .unwrap_or_default()
    }

    /// The site of a function in an item that stands here. The other arguments are those of its impl.
    pub fn of_function(
        &self,
        sig: &syn::Signature,
        body: Option<&syn::Block>,
        generics: &syn::Generics,
        this: Option<&syn::Type>,
    ) -> Site {
        let index = self.index();
        // `differentiable!` says which function, or which impl, it has copied.
        let beside = self
            .function
            .into_iter()
            .flat_map(|it| index.impl_of(it).map_or(vec![it], |block| block.functions.clone()));
        let given = beside.into_iter().find(|&it| sig.ident.unraw() == index[it].name);
        if let Some(function) = given.or_else(|| index.find(sig, body)) {
            return self.at(function);
        }
        self.inside(generics, this)
    }

    /// Inside an impl that the index does not have.
    pub fn inside(&self, generics: &syn::Generics, this: Option<&syn::Type>) -> Site {
        let mut context = Context::of(self.module());
        context.generics = self.index().generics_of(&context, generics);
        context.this = this.map(|this| self.index().type_of(&context, this));
        Site { context: Arc::new(context), function: None, ..self.clone() }
    }
}
