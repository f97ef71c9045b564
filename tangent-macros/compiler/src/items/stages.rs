//! Constants that show what the compiler makes of a function: each stage, with `#[grad(stages)]`, or only the last.

use super::function::Function;
use crate::emit;
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(function: &Function) -> TokenStream {
    let Function { attributes, visibility, stages: Some(stages), .. } = function else {
        return TokenStream::new();
    };
    let (graph, stages): (Vec<_>, Vec<_>) = stages.iter().partition(|(stage, _)| *stage == "graph");
    let graph = graph.first().map_or("digraph {}\n", |(_, text)| text);
    let stages = stages.iter().map(|(stage, text)| quote!((#stage, #text)));
    let (all, drawn) = (function.constant("STAGES"), function.constant("GRAPH"));
    quote! {
        #attributes
        /// The name of each stage of the compiler, and its result. Neither is stable.
        #visibility const #all: &'static [(&'static str, &'static str)] = &[#(#stages),*];

        #attributes
        /// The function's normal form, for Graphviz.
        #visibility const #drawn: &'static str = #graph;
    }
}

/// The constant `name`, which shows a function as it runs.
pub fn emitted(function: &Function, name: &str, code: TokenStream) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let (name, text) = (function.constant(name), emit::format(code));
    quote! {
        #attributes
        /// The code that runs, after every optimisation. The text is not stable.
        #visibility const #name: &'static str = #text;
    }
}
