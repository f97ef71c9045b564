//! Takes a compiled function through forward mode.

use super::Compiled;
use crate::emit::Emitter;
use crate::forward::{self, Outlet};
use crate::optimize;
use crate::signature::Signature;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Compiled {
    /// The tangent function, whose signature is `signature`. See [`forward::run`] for `openers`.
    pub fn tangent(&self, signature: &Signature, openers: &[TokenStream], outlet: &Outlet) -> Compiled {
        Compiled {
            function: forward::run(&self.function, &self.signature, openers, outlet),
            signature: signature.clone(),
            source: self.source.clone(),
            reserved: self.reserved.clone(),
            // The optimiser would take lanes for built-in floats.
            optimize: self.optimize && !matches!(outlet, Outlet::Lanes(_)),
            helpers: Vec::new(),
            watch: Default::default(),
            ..*self
        }
    }

    pub fn takes_lanes(&self) -> bool {
        forward::takes_lanes(&self.function)
    }

    /// Readies a tangent function to be differentiated again.
    pub fn flatten(&mut self) {
        forward::flatten(&mut self.function);
    }

    /// For a tangent function: the names of its parameters, and its body.
    pub fn tangent_body(&self) -> (Vec<Ident>, TokenStream) {
        let mut function = self.function.clone();
        forward::spell(&mut function);
        if self.optimize {
            optimize::tidy(&mut function.vars, &mut function.body, &Vec::new());
        }
        let mut emitter = Emitter::new(&function.vars, &self.reserved, false);
        let parameters = function.parameters.iter().map(|&var| emitter.name(var)).collect();
        let (body, result) = (emitter.block(&function.body), emitter.name(function.result));
        (parameters, quote!(#body #result))
    }
}
