//! Finds where one function makes, calls and lends the closures of a family, and has each rewritten.

mod calls;
mod sealing;

use super::families::Classes;
use super::flows::{self, Listener, Scope};
use super::members::Fault;
use crate::index::{Head, Type};
use crate::syntax::desugar::numbered;
use crate::types::Site;
use crate::types::kept::{Closures, Family, Member, Node};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Expr, parse_quote_spanned};

/// Its variables are numbered from here, above those of any function.
const FIRST: usize = usize::MAX / 32;

struct Linker<'a> {
    site: &'a Site,
    classes: Classes,
    /// The nodes that the rest of the crate knows too.
    shared: Vec<Node>,
}

impl Listener for Linker<'_> {
    fn link(&mut self, a: &[Node], b: &[Node]) {
        self.shared.extend(
            a.iter().chain(b).filter(|it| !matches!(it, Node::Local(..) | Node::Written(..))).cloned(),
        );
        self.classes.link(a, b);
    }

    fn lend(&mut self, argument: &[Node], parameter: &Node) -> bool {
        let is_kept = self.site.families().holders.contains_key(parameter);
        is_kept.then(|| self.link(argument, std::slice::from_ref(parameter)));
        !is_kept
    }

    fn written(&mut self, _: &mut Expr, _: &Node) -> bool {
        true
    }

    fn call(&mut self, _: &mut Expr, _: &[Node]) {}

    fn called_argument(&mut self, _: &mut Expr, _: &[Node]) {}
}

struct Rewriter<'a> {
    site: &'a Site,
    scope: &'a Scope<'a>,
    linker: Linker<'a>,
    names: usize,
    found: Closures,
    /// The variables that hold a closure which a call replaces.
    replaced: Vec<Ident>,
}

fn runtime(span: Span) -> TokenStream {
    let tangent = crate::syntax::crate_name::ident(span);
    quote_spanned!(span=> ::#tangent::__private::closures)
}

fn unnameable(member: &Member) -> Fault {
    (
        format!(
            "the closure {} takes, gives or captures a type that cannot be named here",
            member.whereabouts
        ),
        "make that type `pub(crate)`, and not generic".to_owned(),
    )
}

impl<'a> Rewriter<'a> {
    fn number(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn name(&mut self, stem: &str, span: Span) -> Ident {
        numbered(stem, FIRST + self.number(), span)
    }

    fn family(&self, nodes: &[Node], arity: Option<usize>) -> Option<(usize, &'a Family)> {
        let (families, classes) = (self.site.families(), &self.linker.classes);
        let linked = self
            .linker
            .shared
            .iter()
            .filter(|it| nodes.iter().any(|node| classes.root(node) == classes.root(it)));
        let of = |node: &Node| {
            families.holders.get(node).into_iter().chain(families.constants.get(node).into_iter().flatten())
        };
        let mut found = nodes.iter().chain(linked).flat_map(of).map(|&at| (at, &families.list[at]));
        found.find(|it| arity.is_none_or(|arity| it.1.inputs().len() == arity))
    }

    /// While the plan is made, lowering is to say whether a varying value gets to this code.
    fn ask_whether_wanted(&self, expr: &mut Expr, family: usize) {
        let rt = runtime(expr.span());
        if self.site.plan.is_unfinished {
            *expr = parse_quote_spanned!(expr.span()=> #rt::wanted(#family, #expr));
        }
    }
}

impl Listener for Rewriter<'_> {
    fn lend(&mut self, _: &[Node], parameter: &Node) -> bool {
        !self.site.families().holders.contains_key(parameter)
    }

    fn written(&mut self, expr: &mut Expr, node: &Node) -> bool {
        let arity = if let Expr::Closure(it) = &*expr { Some(it.inputs.len()) } else { None };
        let Some((at, family)) = self.family(std::slice::from_ref(node), arity) else { return true };
        let span = if let Expr::Closure(it) = &*expr { it.or1_token.span } else { expr.span() };
        if self.site.is_sealed(at) {
            let sealed = Member::of(self.scope, at, family, expr).and_then(|(member, values)| {
                self.found.members.insert(member.fingerprint, member.clone());
                self.sealed(family, &member, values, span)
            });
            self.found.faulty.extend(sealed.is_err().then_some(at));
            let rt = runtime(span);
            *expr = sealed.unwrap_or_else(
                |(problem, rewrite)| parse_quote_spanned!(span=> #rt::unsealable(#problem, #rewrite)),
            );
        } else if !self.site.plan.closures.wanted.contains(&at) {
            self.ask_whether_wanted(expr, at);
        }
        false
    }

    fn call(&mut self, expr: &mut Expr, callee: &[Node]) {
        let Expr::Call(call) = &*expr else { return };
        match self.family(callee, Some(call.args.len())) {
            Some((at, family)) if self.site.plan.closures.wanted.contains(&at) => {
                *expr = self.dispatch(at, family, call)
            }
            Some((at, _)) => self.ask_whether_wanted(expr, at),
            None => {}
        }
    }

    /// Lowering may give the pointer a variable, where nothing would coerce it.
    fn boxed(&mut self, expr: &mut Expr, content: &[Node]) {
        let (Expr::Call(call), index) = (&*expr, self.site.index()) else { return };
        let (Expr::Path(function), Some(inner)) = (&*call.func, call.args.first()) else { return };
        let is_bare = |ty: &Type| {
            matches!(ty.head, Head::Opaque | Head::Parameter(_))
                && index.closure_in(&self.scope.context, ty).is_some()
        };
        let is_closure = match content {
            [Node::Written(..)] => matches!(inner, Expr::Paren(_)),
            _ => self.scope.type_of(inner).is_some_and(|it| is_bare(&it)),
        };
        let family = self.family(content, None).filter(|it| is_closure && self.site.is_sealed(it.0));
        if let Some(object) = family.and_then(|it| sealing::object(self.site, it.1)) {
            let mut pointer = function.path.clone();
            pointer.segments.pop();
            pointer.segments.pop_punct();
            if pointer.segments.iter().all(|it| it.arguments.is_none()) {
                *expr = parse_quote_spanned!(expr.span()=> (#expr as #pointer<#object>));
            }
        }
    }

    fn called_argument(&mut self, argument: &mut Expr, nodes: &[Node]) {
        let mut place = crate::syntax::bare(argument);
        while let Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) = place
        {
            place = crate::syntax::bare(inner);
        }
        if let Expr::MethodCall(it) = place
            && it.args.is_empty()
            && (it.method == "as_ref" || it.method == "as_mut")
        {
            place = &it.receiver;
        }
        let is_place = flows::local(place).is_some() || matches!(place, Expr::Field(_) | Expr::Index(_));
        let Some((at, family)) = self.family(nodes, None) else { return };
        if !self.site.plan.is_unfinished && !self.site.plan.closures.wanted.contains(&at) {
            return;
        }
        let span = argument.span();
        if !is_place && !matches!(crate::syntax::bare(argument), Expr::Call(_) | Expr::MethodCall(_)) {
            return;
        }
        if !is_place {
            let (name, mutability) =
                (self.name("closure", span), family.is_mutable.then(|| quote::quote!(mut)));
            let mut closure = parse_quote_spanned!(span=> #name);
            self.called_argument(&mut closure, nodes);
            return *argument =
                parse_quote_spanned!(span=> { let #mutability #name = #argument; move #closure });
        }
        let inputs: Vec<Ident> = family.inputs().iter().map(|_| self.name("input", span)).collect();
        let mut body = parse_quote_spanned!(span=> (#place)(#(#inputs),*));
        self.call(&mut body, nodes);
        let mut closure = parse_quote_spanned!(span=> |#(#inputs),*| #body);
        family.spell_inputs(self.site, &mut closure);
        *argument = match crate::syntax::bare(argument) {
            Expr::Reference(syn::ExprReference { mutability, .. }) => {
                parse_quote_spanned!(span=> &#mutability #closure)
            }
            Expr::MethodCall(_) => parse_quote_spanned!(span=> &#closure),
            _ if self.scope.type_of(place).is_some_and(|it| it.is_reference()) => {
                parse_quote_spanned!(span=> &#closure)
            }
            _ => closure.into(),
        };
    }
}

/// Makes these variables mutable.
struct Mutable(Vec<Ident>);

impl syn::visit_mut::VisitMut for Mutable {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        if self.0.contains(&binding.ident) {
            binding.mutability.get_or_insert_default();
        }
    }
}

impl Site {
    /// Rewrites a desugared body, and tells of the sealed closures that it makes.
    pub fn spell_out_closures(&self, sig: &syn::Signature, body: &mut syn::Block) -> Closures {
        if self.plan.closures.wanted.is_empty() && !(self.plan.is_unfinished && self.keeps_closures()) {
            return Closures::default();
        }
        let (index, findings) = (self.index(), self.annotate(sig, &mut body.clone()));
        let context = self.context_with([&syn::Generics::default(), &sig.generics]);
        let function = self.function.filter(|&it| sig.ident == index[it].name);
        let result = function.map_or(Vec::new(), |id| {
            flows::declared(index, &index.context(id), &index[id].result, Node::Result(id))
        });
        let scope = &Scope { site: self, context, locals: &findings.locals, number: 0 };
        let mut linker = Linker { site: self, classes: Classes::default(), shared: Vec::new() };
        scope.walk(sig, &mut body.clone(), result.clone(), &mut linker);
        let mut rewriter = Rewriter {
            site: self,
            scope,
            linker,
            names: 0,
            found: Closures::default(),
            replaced: Vec::new(),
        };
        scope.walk(sig, body, result, &mut rewriter);
        syn::visit_mut::VisitMut::visit_block_mut(&mut Mutable(rewriter.replaced), body);
        rewriter.found
    }
}
