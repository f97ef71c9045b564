//! The derivatives as text: `SOURCE`, its relatives for the other modes, and `explain`.

use super::function::{Body, EXPLAIN, Function, SOURCES};
use super::names;
use super::{sweep, tangent};
use crate::autodiff::forward::Outlet;
use crate::autodiff::reverse::Motion;
use crate::pipeline::{Compiled, Readable};
use crate::readable::{Line, Opened, Sweep};
use crate::signature::{Form, Mode, Place, Scope};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, parse_quote};

const SHORTCUTS: &str =
    "// Where an exact test finds varying values equal, the code that runs tries the other side too.\n";

/// Each text that is wanted, by its name.
type Texts = Vec<(&'static str, String)>;

pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    if function.texts.is_empty() {
        return TokenStream::new();
    }
    let texts = if function.is_offered {
        super::from_file::with_original(function.site(), |it| write(it, &mut Vec::new())).unwrap_or_default()
    } else {
        write(function, errors)
    };
    texts.iter().map(|(name, text)| item(function, name, text)).collect()
}

/// A trait's impl can hold only what the trait declares, so its methods' texts get an impl of their own.
pub fn of_trait_impl(function: &mut Function, errors: &mut Vec<Error>) -> TokenStream {
    function.visibility = parse_quote!(pub(crate));
    let (Scope { generics, this, .. }, texts) = (&function.enclosure.scope, expand(function, errors));
    let (generics, _, where_clause) = generics.split_for_impl();
    if texts.is_empty() { texts } else { quote!(impl #generics #this #where_clause { #texts }) }
}

fn item(function: &Function, name: &str, text: &str) -> TokenStream {
    let Function { attributes, visibility, name: subject, .. } = function;
    let doc = match SOURCES.iter().find(|it| it.0 == name) {
        Some((_, role)) => format!("The code behind `{role}` of `{subject}`, as a person would write it."),
        None => format!("Each statement of `{subject}` beside its derivative, and what became of its loops."),
    };
    let definition = if function.enclosure.is_closure {
        // The closure's type has no name, so its texts are methods.
        let name = format_ident!("{}", name.to_lowercase());
        quote!(const fn #name(&self) -> &'static str { #text })
    } else if name == EXPLAIN {
        let name = function.item(name);
        quote!(const fn #name() -> &'static str { #text })
    } else {
        let name = function.constant(name);
        quote!(const #name: &'static str = #text;)
    };
    quote!(#attributes #[doc = #doc] #visibility #definition)
}

/// An exported function gets texts that nobody may read, so a bug here must not stop the user's build.
fn write(function: &Function, errors: &mut Vec<Error>) -> Texts {
    let mut faults = Vec::new();
    let mut texts = attempt(function, &mut faults);
    if let Some(fault) = faults.first() {
        texts.iter_mut().for_each(|it| it.1 = format!("// {fault}\n"));
    }
    errors.extend(faults.into_iter().filter(|_| crate::verify::IS_ON));
    texts
}

/// A function whose body was refused, or has nothing to differentiate, gets empty texts.
fn attempt(function: &Function, errors: &mut Vec<Error>) -> Texts {
    let mut texts: Texts = function.texts.iter().map(|&name| (name, String::new())).collect();
    let mut set = |name: &str, text: String| texts.iter_mut().find(|it| it.0 == name).map(|it| it.1 = text);
    let wants = |name: &str| function.texts.contains(&name);
    let Some(compiled) = function.compiled(errors, Compiled::as_written).flatten() else { return texts };
    let written = function.for_reading(compiled);

    if wants("SOURCE") || wants(EXPLAIN) {
        let lines = lines(function, &written, "grad", errors);
        set("SOURCE", joined(function, &lines));
        if let (true, Body::Compiled(as_written)) = (wants(EXPLAIN), &written.body) {
            let site = function.site();
            let called = site.function.filter(|_| !function.enclosure.is_closure).map(|it| site.called(it));
            let title = called
                .map_or(format!("`{}`", function.name), |it| format!("`{}`, at {}", it.title(), it.place()));
            let is_entry = function.place() != Place::TraitImpl && function.has_entry_points();
            let motion = if is_entry { Motion::Joint } else { Motion::Split };
            let text = function.compiled(errors, |it| it.explanation(as_written, title, &lines, motion));
            set(EXPLAIN, text.unwrap_or_default());
        }
    }
    if wants("JVP_SOURCE") {
        let tangent = tangent::derived(&written, &Outlet::Parameter, errors);
        set("JVP_SOURCE", joined(function, &lines(function, &tangent, "jvp", errors)));
    }
    let seed_type = written.seed_type();
    let (outlet, mut previous) = (Outlet::Result(parse_quote!(#seed_type)), written);
    let highest = SOURCES.iter().rposition(|it| wants(it.0)).unwrap_or(0);
    for &(name, role) in SOURCES.iter().take(highest + 1).skip(2) {
        previous = tangent::derived(&previous, &outlet, errors);
        tangent::flatten(&mut previous);
        if wants(name) {
            set(name, joined(function, &lines(function, &previous, role, errors)));
        }
    }
    texts
}

fn joined(function: &Function, lines: &[Line]) -> String {
    let has_shortcuts =
        matches!(&function.body, Body::Compiled(it) if it.written().is_some_and(|it| it.has_shortcuts));
    let note = if has_shortcuts { SHORTCUTS } else { "" };
    [note].into_iter().chain(lines.iter().flat_map(|line| [line.text.as_str(), "\n"])).collect()
}

/// `derived` is `function` as it is written, or a tangent function of that.
fn lines(function: &Function, derived: &Function, role: &str, errors: &mut Vec<Error>) -> Vec<Line> {
    let lines = |compiled: &Compiled| {
        let (readable, quoted) = match role {
            "jvp" => (compiled.readable_tangent(), Sweep::Forward),
            _ => (compiled.readable_gradient(), Sweep::Backward),
        };
        Some(compiled.written()?.listing.lines(definition(function, derived, role, &readable), quoted))
    };
    derived.compiled(errors, lines).flatten().unwrap_or_default()
}

fn definition(function: &Function, derived: &Function, role: &str, readable: &Readable) -> TokenStream {
    let Readable { parameters, lent, seed, body } = readable;
    let names: Vec<_> = parameters
        .iter()
        .map(|it| it.as_ref().map_or(names::parameter("unused"), |it| it.0.clone()))
        .collect();
    let (receiver, rename) = derived.receiver(&names);
    let mut declared = derived.declarations(&names).into_iter();
    let has_value = !matches!(&derived.body, Body::Compiled(it) if it.returns_nothing());
    let (mut inputs, mut outputs) =
        (Vec::new(), Vec::from_iter(has_value.then(|| derived.result().to_token_stream())));
    for (parameter, shown) in
        derived.signature.parameters.iter().zip(parameters).filter(|it| !it.0.is_receiver)
    {
        let as_declared = declared.next();
        inputs.extend(shown.as_ref().and_then(|(name, opened)| match opened {
            None => as_declared,
            Some(opened) => {
                let ty = sweep::lent_type(derived, parameter);
                Some(match opened {
                    Opened::Value => quote!(#name: #ty),
                    Opened::Shared => quote!(#name: &#ty),
                    Opened::Mutable => quote!(#name: &mut #ty),
                })
            }
        }));
    }
    for (parameter, adjoint) in derived.signature.parameters.iter().zip(lent) {
        let ty = sweep::lent_type(derived, parameter);
        match adjoint {
            Some(name) if parameter.callable.is_some() => {
                let ty = sweep::slot_type(derived, parameter);
                inputs.push(quote!(#name: #ty));
            }
            Some(name) => inputs.push(quote!(#name: &mut #ty)),
            None => outputs.extend((parameter.mode == Mode::Varying(Form::Local)).then_some(ty)),
        }
    }
    let seed_type = derived.seed_type();
    if let Some((name, is_changed)) = seed {
        let mutability = is_changed.then(|| quote!(mut));
        inputs.push(quote!(#mutability #name: #seed_type));
    }
    let mut outlet = None;
    if role == "jvp" {
        outlet = parameters.last().cloned().flatten().and_then(|(name, _)| {
            inputs.pop().map(|_| quote!(let #name: &mut #seed_type = &mut rt::zero();))
        });
        outputs.extend(has_value.then_some(seed_type));
    }
    let output = match &outputs[..] {
        [] => quote!(),
        [only] => quote!(-> #only),
        _ => quote!(-> (#(#outputs),*)),
    };
    let (name, generics) = (format_ident!("{role}_of_{}", function.name.unraw()), derived.generics());
    let where_clause = &generics.where_clause;
    quote!(fn #name #generics(#receiver #(#inputs),*) #output #where_clause { #rename #outlet #body })
}
