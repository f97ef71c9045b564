//! The last stage: emits the finished IR, with the names by which the code around it talks to it.

use super::Compiled;
use crate::autodiff::forward;
use crate::autodiff::reverse::{self, Arithmetic, Motion};
use crate::emit::Emitter;
use crate::ir::{Kind, each_statement};
use crate::syntax::desugar;
use crate::verify::{self};
use crate::{analysis, lower, optimize};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};

/// The two sweeps, and the names by which the code around them talks to them. `rt` must be in scope.
#[derive(Clone)]
pub struct Sweeps {
    /// The name of each parameter. None needs `mut`.
    pub parameters: Vec<Ident>,
    /// The adjoint of each parameter that is not constant, or for a closure or iterator its popping closure.
    pub adjoints: Vec<Option<Ident>>,
    /// Split motion: the `[bool; N]` that `forward` reads.
    pub flags: Ident,
    /// Split motion: for each parameter, the `Option<&_>` that `backward` may read.
    pub reread: Vec<Ident>,
    /// What `forward` leaves the function's value in.
    pub result: Ident,
    /// The `AdjointOf<Result>` that `backward` starts from.
    pub seed: Ident,
    /// Plain arithmetic: the `bool` by which `forward` says that the derivatives are of no use.
    pub gives_up: Option<Ident>,
    /// `seed` may need `mut`.
    pub changes_seed: bool,
    /// Split motion: the stacks and `Vec`s that `backward` takes over.
    pub owned: Vec<Ident>,
    pub forward: TokenStream,
    pub backward: TokenStream,
    /// Whether each of the two has a loop that would gain from `rt::wide`.
    pub is_wide: [bool; 2],
}

/// A tangent function's code.
pub struct TangentBody {
    pub parameters: Vec<Ident>,
    pub statements: TokenStream,
    pub result: Ident,
}

impl Compiled {
    pub fn sweeps(&self, motion: Motion) -> Sweeps {
        let arithmetic = if motion == Motion::Joint { self.arithmetic() } else { Arithmetic::Careful };
        self.emitted(motion, arithmetic, false).0
    }

    /// What a joint function in plain arithmetic falls back on.
    pub fn careful_sweeps(&self) -> Sweeps {
        self.emitted(Motion::Joint, Arithmetic::Careful, false).0
    }

    /// Both sweeps for one function, and their statements again with comments, for [`crate::emit::format`].
    pub fn shown_sweeps(&self) -> (Sweeps, TokenStream) {
        self.emitted(Motion::Joint, self.arithmetic(), true)
    }

    fn emitted(&self, motion: Motion, arithmetic: Arithmetic, is_shown: bool) -> (Sweeps, TokenStream) {
        let mut sweeps = self.reverse_mode(motion, arithmetic);
        // A second copy for wide registers would double a compile time that is long already.
        let is_long = optimize::pin_stacks(&mut sweeps.forward);
        let mut emitter = Emitter::new(&sweeps.vars, &self.reserved, false);
        let mut emitted = Sweeps {
            parameters: self.function.parameters.iter().map(|&var| emitter.name(var)).collect(),
            adjoints: sweeps
                .adjoints
                .iter()
                .map(|adjoint| adjoint.map(|adjoint| emitter.name(adjoint)))
                .collect(),
            flags: emitter.name(sweeps.handed.flags),
            reread: sweeps.handed.reread.iter().map(|&var| emitter.name(var)).collect(),
            result: emitter.name(self.value),
            seed: emitter.name(sweeps.seed),
            gives_up: sweeps.gives_up.map(|flag| emitter.name(flag)),
            changes_seed: sweeps.changes_seed(),
            owned: analysis::handed_over(
                &sweeps.vars,
                &self.function.parameters,
                &sweeps.forward,
                &sweeps.backward,
            )
            .into_iter()
            .map(|var| emitter.name(var))
            .collect(),
            forward: emitter.block(&sweeps.forward),
            backward: emitter.block(&sweeps.backward),
            is_wide: [&sweeps.forward, &sweeps.backward].map(|sweep| {
                !is_long
                    && (sweeps.is_wide || self.optimize && optimize::has_vector_loop(&sweeps.vars, sweep))
            }),
        };
        if verify::IS_ON && motion != Motion::Split {
            emitted
                .backward
                .extend(verify::empty_stacks(&sweeps.vars, &sweeps.forward, |var| emitter.name(var)));
        }
        let mut shown = TokenStream::new();
        if is_shown {
            emitter.comments = true;
            let mut has_comments = false;
            each_statement(&sweeps.forward, &mut |it| has_comments |= matches!(it.kind, Kind::Comment(_)));
            shown = if has_comments { emitter.block(&sweeps.forward) } else { emitted.forward.clone() };
            shown.extend([emitter.block(&sweeps.backward)]);
        }
        (emitted, shown)
    }

    /// For a function that returns a borrow of part of `self`: the names of its parameters, and a body that
    /// returns the `rt::Lens` to that part.
    pub fn lens(&self) -> syn::Result<(Vec<Ident>, TokenStream)> {
        let (vars, body) = reverse::lens(&self.function, &self.signature)?;
        let mut emitter = Emitter::new(&vars, &self.reserved, false);
        let parameters = self.function.parameters.iter().map(|&var| emitter.name(var)).collect();
        let (body, result) = (emitter.block(&body), emitter.name(self.function.result));
        Ok((parameters, quote!(#body #result)))
    }

    pub fn tangent_body(&self, arithmetic: Arithmetic) -> TangentBody {
        let mut function = self.finish_tangent();
        if arithmetic == Arithmetic::Plain {
            forward::without_guards(&mut function.body);
        } else if self.optimize && self.is_tuned && function.level.0 == 1 && !function.vars.are_for_reading {
            forward::merge_guards(&mut function.vars, &mut function.body);
            verify::check_function("guarded", &function);
        }
        let mut emitter = Emitter::new(&function.vars, &self.reserved, false);
        TangentBody {
            parameters: function.parameters.iter().map(|&var| emitter.name(var)).collect(),
            statements: emitter.block(&function.body),
            result: emitter.name(function.result),
        }
    }
}

/// The names of the items that a body and its inlined helpers use, which no variable may hide.
pub(super) fn reserved_names<'a>(
    body: &syn::Block,
    helpers: impl Iterator<Item = &'a lower::Helper>,
) -> BTreeSet<String> {
    let mut reserved = Reserved(BTreeSet::from(["rt".to_owned()]));
    reserved.visit_block(body);
    helpers.for_each(|helper| reserved.visit_item_fn(&helper.item));
    reserved.0
}

struct Reserved(BTreeSet<String>);

impl Visit<'_> for Reserved {
    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.0.extend(
            path.path
                .get_ident()
                .filter(|name| desugar::local_name(name).is_none())
                .map(|name| crate::syntax::marks::unmarked(name).to_string()),
        );
        visit::visit_expr_path(self, path);
    }
}
