//! ndarray's `Zip`, as a loop over positions in the order that the library visits them.

use super::method_names::{gives_shared_views, is_of_library};
use super::queries::{as_local, segments};
use super::spelled::{FIRST, LOCALS};
use super::{Lower, views};
use crate::syntax::tokens::fingerprint;
use crate::syntax::{bare, crate_name, desugar};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, parse_quote_spanned};

struct Zipped<'e> {
    /// The path of `Zip`.
    zip: syn::Path,
    is_indexed: bool,
    /// Each with whether it is broadcast.
    producers: Vec<(&'e Expr, bool)>,
}

fn zipped(expr: &Expr) -> Option<Zipped<'_>> {
    match bare(expr) {
        Expr::MethodCall(call) if call.method == "and" || call.method == "and_broadcast" => {
            let mut zipped = zipped(&call.receiver)?;
            zipped.producers.push((call.args.first()?, call.method != "and"));
            Some(zipped)
        }
        Expr::Call(call) if let Expr::Path(function) = bare(&call.func) => {
            let [.., owner, name] = &segments(&function.path)[..] else { return None };
            let mut zip = function.path.clone();
            zip.segments = zip.segments.iter().take(zip.segments.len() - 1).cloned().collect();
            (is_of_library(owner, "Zip") && (name == "from" || name == "indexed")).then_some(Zipped {
                zip,
                is_indexed: name == "indexed",
                producers: vec![(call.args.first()?, false)],
            })
        }
        _ => None,
    }
}

/// Whether a producer's items are views.
fn gives_lanes(producer: &Expr) -> bool {
    matches!(bare(producer), Expr::MethodCall(call) if views::gives_views(call) || gives_shared_views(&call.method.to_string()))
}

impl Lower<'_> {
    fn is_written(&self, producer: &Expr) -> bool {
        self.names_view(producer)
            || matches!(bare(producer), Expr::Reference(it) if it.mutability.is_some())
            || as_local(producer).is_some() && self.type_of(producer).is_mut_ref()
    }

    /// A call that consumes a `Zip`.
    pub(super) fn without_zip(&mut self, call: &syn::ExprMethodCall) -> Option<Expr> {
        let (Zipped { zip, is_indexed, producers }, span) = (zipped(&call.receiver)?, self.span);
        let tangent = crate_name::ident(span);
        let (constant, rt) = (
            quote_spanned!(span=> ::#tangent::constant),
            quote_spanned!(span=> ::#tangent::__private::libraries),
        );
        // What is learned about a local must hold from round to round, so its number follows from the call.
        let mut numbers = FIRST + fingerprint(call.to_token_stream()) as usize % (FIRST / LOCALS) * LOCALS..;
        let mut local = |stem: &str| desugar::numbered(stem, numbers.next().unwrap_or_default(), span);
        let [visits, visit, position, total, item] =
            ["visits", "visit", "position", "total", "item"].map(&mut local);
        let (mut start, mut arrays, mut lanes, mut items) =
            (TokenStream::new(), Vec::<Ident>::new(), Vec::new(), Vec::new());
        for (producer, is_broadcast) in producers {
            let name = local("part");
            if gives_lanes(producer) {
                lanes.push((name.clone(), producer));
                items.push(quote!(#name));
                continue;
            }
            let written = self.is_written(producer).then(|| quote_spanned!(span=> mut));
            let binding = written.clone().filter(|_| self.names_view(producer));
            start.extend(match (is_broadcast, as_local(producer).is_some() && self.type_of(producer).is_mut_ref()) {
                (true, _) => {
                    let (first, whole) = (arrays.first()?, local("whole"));
                    quote_spanned!(span=> let #whole = #producer; let #name = #whole.broadcast(#constant(#first.raw_dim())).expect("ndarray: could not broadcast");)
                }
                (_, true) => quote_spanned!(span=> let #name = &mut *#producer;),
                _ => quote_spanned!(span=> let #binding #name = #producer;),
            });
            items.push(quote_spanned!(span=> &#written #name[#constant(#name.index_at_(#position))]));
            arrays.push(name);
        }
        let rehearsal = arrays.split_first().map(|(first, rest)| {
            let elements: Vec<Ident> = (0..arrays.len()).map(|at| format_ident!("element{at}")).collect();
            let (indexed, index) = if is_indexed { (quote!(indexed), quote!(_,)) } else { (quote!(from), quote!()) };
            quote_spanned! {span=>
                use #rt::SliceView as _;
                let mut #visits = #rt::Visits::new(&[#(&#arrays.view()),*]);
                #zip::#indexed(#first.view()) #(.and(#rest.view()))*
                    .all(|#index #(#elements),*| !#visits.rehearse(&[#(#rt::Memory::of_element(#elements)),*]));
            }
        });
        let rehearsal = rehearsal.unwrap_or(quote_spanned!(span=> let #visits = #rt::Visits::new(&[]);));
        let (mut pattern, mut source) =
            (quote!(#visit), quote_spanned!(span=> (0..#constant(#visits.len()))));
        for (name, producer) in &lanes {
            (pattern, source) =
                (quote!((#pattern, mut #name)), quote_spanned!(span=> #source.zip(#producer)));
        }
        if is_indexed {
            let index = arrays.first().map_or(
                quote!(#visit),
                |first| quote_spanned!(span=> #constant(#first.pattern_at_(#position))),
            );
            items.insert(0, index);
        }
        let (before, step, result) = match (
            call.method.to_string().as_str(),
            &call.args.iter().collect::<Vec<_>>()[..],
        ) {
            ("for_each", [function]) => {
                (quote!(), quote_spanned!(span=> (#function)(#(#items),*);), quote!())
            }
            ("fold", [first, function]) => (
                quote_spanned!(span=> let mut #total = #first;),
                quote_spanned!(span=> #total = (#function)(#total, #(#items),*);),
                quote!(#total),
            ),
            ("map_collect", [function]) => {
                let first = arrays.first()?;
                (
                    quote_spanned!(span=> let mut #total = #constant(#first.zeros_like_(#visits.is_by_columns));),
                    quote_spanned!(span=> let #item = (#function)(#(#items),*); #total[#constant(#total.index_at_(#position))] = #item;),
                    quote!(#total),
                )
            }
            _ => return None,
        };
        let has_lanes = !lanes.is_empty();
        Some(parse_quote_spanned! {span=> {
            #start
            let #visits = #constant({ #rehearsal #visits.beside_lanes(#has_lanes) });
            #before
            for #pattern in #source {
                let #position: usize = #constant(#visits.position(#visit));
                #step
            }
            #result
        }})
    }
}
