//! Reads a function that has no attribute from the text of its file.

use super::constant_marks::hold_parameters;
use super::function::{Enclosure, Function, Source};
use super::methods;
use crate::index::{FunctionId, Owner};
use crate::pipeline::Compiled;
use crate::signature::{Place, Scope};
use crate::syntax::offline;
use crate::syntax::options::Options;
use crate::types::Site;
use proc_macro2::TokenStream;

/// A function as its file has it, and where it stands.
pub fn parsed(site: &Site, id: FunctionId) -> Option<(syn::ItemFn, Enclosure)> {
    let (called, site) = (site.called(id), site.at(id));
    let item = syn::parse_str(&called.source.as_ref()?.text).ok()?;
    let enclosure = match called.owner {
        Owner::Impl(block) => {
            let place = if called.marked_trait().is_some() {
                Place::TraitImpl
            } else if called.is_operator() {
                Place::Operator
            } else {
                Place::Inherent
            };
            methods::enclosure(&syn::parse_str(&site.index()[block].header).ok()?, place, &site)
        }
        owner => {
            let place = if let Owner::Trait(_) = owner { Place::Trait } else { Place::Free };
            Enclosure { scope: Scope { place, site, ..Scope::default() }, ..Enclosure::default() }
        }
    };
    Some((item, enclosure))
}

/// The options under which a function that the plan has reached is expanded. Marks its constant parameters.
pub fn options(sig: &mut syn::Signature, site: &Site, id: FunctionId) -> Options {
    hold_parameters(sig, site.called(id));
    let mut options = Options::default().with(TokenStream::new(), &mut Vec::new());
    let reached = site.plan.functions.get(&id).cloned().unwrap_or_default();
    (options.order, options.is_offered, options.is_faulty) =
        (options.order.max(reached.order), true, !reached.errors.is_empty());
    options.check_finite = reached.checks_finite;
    if options.check_finite && !offline::is_on() {
        options.operation_places = with_original(&site.at(id), operation_places).unwrap_or_default();
    }
    options
}

fn operation_places(original: &Function) -> Vec<String> {
    let site = original.site();
    let Some(source) = site.function.and_then(|id| site.index()[id].source.as_ref()) else {
        return Vec::new();
    };
    let starts = original.compiled(&mut Vec::new(), Compiled::checked_operations).unwrap_or_default();
    starts.into_iter().map(|start| site.place(source.position_of(start))).collect()
}

/// Compiles the function at `site` for `read`. Unlike those of its copy, its tokens know their lines.
pub fn with_original<T: Send>(site: &Site, read: impl FnOnce(&Function) -> T + Send) -> Option<T> {
    offline::run(|| {
        let id = site.function?;
        let (syn::ItemFn { mut attrs, vis, mut sig, mut block }, enclosure) = parsed(site, id)?;
        let options = options(&mut sig, site, id);
        let source =
            Source { attributes: &mut attrs, visibility: &vis, sig: &mut sig, body: Some(&mut block) };
        Function::new(source, &enclosure, &options, &mut Vec::new()).as_ref().map(read)
    })
}
