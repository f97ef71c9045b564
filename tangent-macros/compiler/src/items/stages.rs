//! `#[grad(stages)]`: constants that show what each stage of the compiler makes of a function.

use super::function::Function;
use super::names;
use crate::signature::Place;
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(function: &Function) -> TokenStream {
    let Function { attributes, visibility, name, stages: Some(stages), .. } = function else {
        return TokenStream::new();
    };
    let constant = |role: &str| match function.place() {
        Place::Free => function.item(role),
        _ => names::sibling_constant(name, role),
    };
    let (graph, stages): (Vec<_>, Vec<_>) = stages.iter().partition(|(stage, _)| *stage == "graph");
    let graph = graph.first().map_or("digraph {}\n", |(_, text)| text);
    let stages = stages.iter().map(|(stage, text)| quote!((#stage, #text)));
    let (all, drawn) = (constant("STAGES"), constant("GRAPH"));
    quote! {
        #attributes
        /// The name of each stage of the compiler, and its result. Neither is stable.
        #visibility const #all: &'static [(&'static str, &'static str)] = &[#(#stages),*];

        #attributes
        /// The function's normal form, for Graphviz.
        #visibility const #drawn: &'static str = #graph;
    }
}
