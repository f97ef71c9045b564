//! Takes a compiled function through forward mode.

use super::Compiled;
use crate::autodiff::forward::{self, Outlet};
use crate::autodiff::shortcuts;
use crate::emit::Emitter;
use crate::signature::Signature;
use crate::verify::check_function;
use crate::{optimize, primitives};
use proc_macro2::{Ident, TokenStream};

/// A tangent function's code.
pub struct TangentBody {
    pub parameters: Vec<Ident>,
    pub statements: TokenStream,
    pub result: Ident,
}

impl Compiled {
    /// The tangent function, whose signature is `signature`. See [`forward::run`] for `openers`.
    pub fn tangent(&self, signature: &Signature, openers: &[TokenStream], outlet: &Outlet) -> Compiled {
        let mut function = self.function.clone();
        let mut value = self.value;
        if function.level.0 == 0 {
            shortcuts::take_over_doubts(&mut function);
            value = function.result;
        }
        let is_reversed = self.optimize && !outlet.is_parameter();
        if is_reversed && function.level.0 == 0 {
            optimize::carried(&mut function, false);
        }
        let mut function = forward::run(&function, &self.signature, openers, outlet);
        check_function("tangent", &function);
        match outlet {
            // The verifier cannot see the closures that bind the lane.
            Outlet::Lanes => forward::widen(&mut function),
            _ if is_reversed => {
                forward::prune(&mut function);
                check_function("pruned", &function);
            }
            _ => {}
        }
        if !outlet.is_parameter() {
            value = shortcuts::marked_value(&mut function, value);
        }
        Compiled {
            function,
            value,
            untuned: None,
            signature: signature.clone(),
            source: self.source.clone(),
            reserved: self.reserved.clone(),
            // The optimiser would take lanes for built-in floats.
            optimize: self.optimize && !matches!(outlet, Outlet::Lanes),
            helpers: Vec::new(),
            watch: Default::default(),
            ..*self
        }
    }

    pub fn takes_lanes(&self, is_scalar: bool) -> bool {
        forward::takes_lanes(&self.function, is_scalar)
    }

    /// Gives lanes to the floats of a tangent function, if it can take them.
    pub fn widen_floats(&mut self) -> bool {
        self.optimize = false;
        forward::widen_floats(&mut self.function)
    }

    pub fn has_calls(&self) -> bool {
        let mut found = false;
        crate::ir::each_statement(&self.function.body, &mut |stmt| {
            found |= matches!(stmt.kind, crate::ir::Kind::Call(_))
        });
        found
    }

    pub fn has_kinks(&self) -> bool {
        let mut found = false;
        crate::ir::each_statement(&self.function.body, &mut |stmt| {
            let name = stmt.value().map_or("", |value| primitives::name_of(&value.expr));
            found |= !primitives::kinks(name).is_empty() || primitives::is_norm(name);
        });
        found
    }

    pub fn is_tuned(&self) -> bool {
        self.is_tuned
    }

    pub fn statement_count(&self) -> usize {
        crate::ir::statement_count(&self.function.body)
    }

    /// Readies a tangent function to be differentiated again.
    pub fn flatten(&mut self) {
        forward::flatten(&mut self.function);
        check_function("flattened", &self.function);
    }

    pub fn tangent_body(&self) -> TangentBody {
        let mut function = self.function.clone();
        forward::spell(&mut function);
        if self.optimize {
            optimize::tidy(&mut function.vars, &mut function.body, &Vec::new());
            optimize::ahead(&mut function.vars, &mut function.body, &Default::default());
            check_function("tidied tangent", &function);
        }
        if self.optimize && self.is_tuned {
            forward::tune(&mut function.vars, &mut function.body);
        }
        let mut emitter = Emitter::new(&function.vars, &self.reserved, false);
        TangentBody {
            parameters: function.parameters.iter().map(|&var| emitter.name(var)).collect(),
            statements: emitter.block(&function.body),
            result: emitter.name(function.result),
        }
    }
}
