//! Follows closures through a desugared body: which places each one may move between.
//!
//! A value stands for the *nodes* whose closures it may hold, apart from those in the fields of the crate's types. Whatever cannot
//! be followed is [`Node::Unknown`], so that no family that it reaches counts as known in full.

use crate::index::{
    Context, Crate, Definition, FunctionId, Head, ModuleId, Namespace, Type, TypeId, names_of,
};
use crate::syntax::desugar::{self, local_name};
use crate::syntax::tokens::{fingerprint, is_among};
use crate::syntax::{bare, written_types::last_segment};
use crate::types::Site;
use crate::types::kept::Node;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat};

/// The methods and functions of std that call their last argument, and give what it gives.
const MAPS: &str = "and_then filter_map find_map flat_map from_fn map map_while repeat_with then";
/// The others that call it and do not keep it.
const CALLERS: &str = "all any filter find fold for_each inspect is_some_and map_or map_or_else max_by min_by or_else \
    or_insert_with position reduce retain scan skip_while sort_by take_while unwrap_or_else";
/// They give no closure but those that they are given.
const CONTAINERS: &str = "Arc BTreeMap Box HashMap Rc Vec VecDeque";

/// What the walk tells. Each may rewrite the expression that it gets.
pub trait Listener {
    fn link(&mut self, _: &[Node], _: &[Node]) {}

    /// An argument for a parameter that the callee may keep, or only call. The answer is whether it only calls it.
    fn lend(&mut self, _argument: &[Node], _parameter: &Node) -> bool;

    /// A closure or a function's name as a value. The answer is whether to look inside.
    fn written(&mut self, _: &mut Expr, _: &Node) -> bool;

    fn call(&mut self, _call: &mut Expr, _callee: &[Node]);

    /// `Box::new(..)` or the like.
    fn boxed(&mut self, _call: &mut Expr, _content: &[Node]) {}

    /// An argument that is only there to be called.
    fn called_argument(&mut self, _: &mut Expr, _: &[Node]);
}

pub struct Scope<'a> {
    pub site: &'a Site,
    pub context: Context,
    pub locals: &'a BTreeMap<String, Type>,
    pub number: usize,
}

pub struct Walk<'a, L> {
    scope: &'a Scope<'a>,
    index: &'a Crate,
    listener: &'a mut L,
    /// Where a `return` goes, innermost last.
    results: Vec<Vec<Node>>,
    /// What the expressions that have just been visited may hold.
    found: Vec<Node>,
}

pub fn local(expr: &Expr) -> Option<&syn::Ident> {
    let Expr::Path(it) = bare(expr) else { return None };
    it.path.get_ident().filter(|name| *name == "self" || local_name(name).is_some())
}

/// The type of the field that a place of type `ty` has under this name, and its owner.
pub fn field_of(
    site: &Site,
    context: &Context,
    ty: &Type,
    member: &syn::Member,
) -> Option<(Option<Node>, Type)> {
    let (index, name) = (site.index(), quote::ToTokens::to_token_stream(member).to_string());
    index.dereferences(context, ty).into_iter().find_map(|step| match (&step.head, member) {
        (Head::Tuple, syn::Member::Unnamed(at)) => Some((None, step.argument(at.index as usize))),
        (Head::Named(id), _) => {
            let (at, (_, ty)) =
                index.fields_of(&step, 0).into_iter().enumerate().find(|(_, it)| it.0.name == name)?;
            Some((Some(Node::Field(*id, 0, at)), ty))
        }
        _ => None,
    })
}

impl Scope<'_> {
    /// That of a place.
    pub fn type_of(&self, expr: &Expr) -> Option<Type> {
        let index = self.site.index();
        let ty = match bare(expr) {
            Expr::Path(_) => self.locals.get(&local(expr)?.to_string())?.clone(),
            Expr::Field(it) => field_of(self.site, &self.context, &self.type_of(&it.base)?, &it.member)?.1,
            Expr::Index(it) if !matches!(bare(&it.index), Expr::Range(_)) => {
                let steps = index.dereferences(&self.context, &self.type_of(&it.expr)?);
                steps.into_iter().find(|it| it.head == Head::Slice)?.argument(0)
            }
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                index.target_of(&self.context, &self.type_of(expr)?)?
            }
            _ => return None,
        };
        Some(ty).filter(|it| !it.peeled().is_unknown())
    }

    pub fn walk<L: Listener>(
        &self,
        sig: &syn::Signature,
        body: &mut syn::Block,
        result: Vec<Node>,
        listener: &mut L,
    ) {
        let mut walk = Walk {
            scope: self,
            index: self.site.index(),
            listener,
            results: vec![result],
            found: Vec::new(),
        };
        let function = self.site.function.filter(|&it| sig.ident == self.site.index()[it].name);
        for (at, input) in sig.inputs.iter().enumerate() {
            let source = function.map_or(vec![Node::Unknown], |it| walk.parameter(it, at));
            match input {
                syn::FnArg::Typed(it) => walk.pattern(&it.pat, &source),
                syn::FnArg::Receiver(it) => walk.bind(&it.self_token.into(), &source),
            }
        }
        let value = walk.block(body);
        walk.give(&value);
    }
}

/// The node of a declared type. A generic type may stand for a closure, which is not followed through it.
pub fn declared(index: &Crate, context: &Context, ty: &Type, node: Node) -> Vec<Node> {
    match index.closure_in(context, ty) {
        Some(_) => vec![node],
        None => Vec::from_iter(index.may_hide_closure(context, ty).then_some(Node::Unknown)),
    }
}

impl<L: Listener> Walk<'_, L> {
    fn parameter(&self, id: FunctionId, at: usize) -> Vec<Node> {
        let Some(parameter) = self.index[id].parameters.get(at) else { return Vec::new() };
        declared(self.index, &self.index.context(id), &parameter.ty, Node::Parameter(id, at))
    }

    fn field(&self, id: TypeId, variant: usize, at: usize) -> Vec<Node> {
        let Some(field) = self.index[id].variants.get(variant).and_then(|it| it.fields.get(at)) else {
            return Vec::new();
        };
        declared(self.index, &self.index.type_context(id), &field.ty, Node::Field(id, variant, at))
    }

    /// The field of this name in a variant, or in any of the crate's types if that is unknown.
    fn named_field(&self, owner: Option<(TypeId, usize)>, name: &str) -> Vec<Node> {
        let types =
            (0..self.index.types.len()).map(TypeId).filter(|&it| self.index[it].module != ModuleId::STD);
        let all =
            || types.flat_map(|id| (0..self.index[id].variants.len()).map(move |at| (id, at))).collect();
        let mut nodes = Vec::new();
        for (id, variant) in owner.map_or_else(all, |it| vec![it]) {
            let at = self.index[id]
                .variants
                .get(variant)
                .and_then(|it| it.fields.iter().position(|it| it.name == name));
            nodes.extend(at.into_iter().flat_map(|at| self.field(id, variant, at)));
        }
        nodes
    }

    /// The crate's struct or variant that a path names.
    fn variant(&self, path: &syn::Path) -> Option<(TypeId, usize)> {
        let (context, mut owner) = (&self.scope.context, path.clone());
        let own = |ty: Type| match ty.head {
            Head::Named(id) if self.index[id].module != ModuleId::STD => Some(id),
            _ => None,
        };
        if let Some(id) = own(self.index.type_at(context, path)).filter(|&it| !self.index[it].is_enum) {
            return Some((id, 0));
        }
        let last = owner.segments.pop()?.into_value().ident.to_string();
        let found = match own(self.index.type_at(context, &owner)) {
            Some(id) => self.index.variant(id, &last),
            None => {
                self.index.resolve(context.module, &names_of(path), Namespace::Values).map(|it| it.definition)
            }
        };
        match found? {
            Definition::Variant(id, at) if self.index[id].module != ModuleId::STD => Some((id, at)),
            _ => None,
        }
    }

    /// The crate's functions that a path may name.
    fn functions(&self, function: &syn::ExprPath) -> Vec<FunctionId> {
        let (context, mut owner) = (&self.scope.context, function.path.clone());
        let found = self.index.resolve(context.module, &names_of(&owner), Namespace::Values);
        let name = owner.segments.pop().map(|it| it.into_value().ident.to_string()).unwrap_or_default();
        let owner = self.index.type_at(context, &owner);
        match found.map(|it| it.definition) {
            Some(Definition::Function(id)) if self.index[id].module == ModuleId::STD => Vec::new(),
            Some(Definition::Function(id))
                if self.scope.site.function.is_none_or(|it| self.index[it].blocks.is_empty()) =>
            {
                vec![id]
            }
            _ if self.index.std_name(&owner).is_some() && function.qself.is_none() => {
                self.methods(&name, Some(&owner))
            }
            _ => self.methods(&name, Some(&owner).filter(|it| matches!(it.head, Head::Named(_)))),
        }
    }

    fn methods(&self, name: &str, owner: Option<&Type>) -> Vec<FunctionId> {
        let steps = owner.map(|it| self.index.dereferences(&self.scope.context, it));
        let fits = |&id: &FunctionId| match (&steps, self.index.impl_of(id)) {
            (Some(steps), Some(block)) if block.of.is_none() => {
                steps.iter().any(|it| it.head == block.this.head)
            }
            (Some(_), None) => matches!(self.index[id].owner, crate::index::Owner::Trait(_)),
            _ => true,
        };
        self.index.namesakes(name).filter(|&it| self.index[it].module != ModuleId::STD).filter(fits).collect()
    }

    fn variable(&self, name: &syn::Ident) -> Vec<Node> {
        let (name, context) = (name.to_string(), &self.scope.context);
        let may_hold = |ty: &Type| {
            self.index.closure_in(context, ty).is_some() || self.index.may_hide_closure(context, ty)
        };
        let is_node = self.scope.locals.get(&name).is_none_or(may_hold);
        Vec::from_iter(is_node.then_some(Node::Local(self.scope.number, name)))
    }

    /// What the function's own closures give.
    fn returned(&self) -> Vec<Node> {
        vec![Node::Local(self.scope.number, String::new())]
    }

    fn bind(&mut self, name: &syn::Ident, source: &[Node]) {
        self.listener.link(&self.variable(name), source);
    }

    fn give(&mut self, value: &[Node]) {
        self.listener.link(self.results.last().map_or(&[], |it| it), value);
    }

    fn pattern(&mut self, pattern: &Pat, source: &[Node]) {
        match pattern {
            Pat::Ident(it) => {
                self.bind(&it.ident, source);
                it.subpat.iter().for_each(|(_, inner)| self.pattern(inner, source));
            }
            Pat::Or(it) => it.cases.iter().for_each(|inner| self.pattern(inner, source)),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. })
            | Pat::Type(syn::PatType { pat, .. }) => self.pattern(pat, source),
            Pat::Slice(syn::PatSlice { elems, .. }) | Pat::Tuple(syn::PatTuple { elems, .. }) => {
                elems.iter().for_each(|inner| self.pattern(inner, source))
            }
            Pat::Struct(it) => {
                for field in &it.fields {
                    let name = field.member.to_token_stream().to_string();
                    self.pattern(&field.pat, &self.named_field(self.variant(&it.path), &name));
                }
            }
            Pat::TupleStruct(it) => {
                let rest = it.elems.iter().position(|it| matches!(it, Pat::Rest(_)));
                for (at, inner) in it.elems.iter().enumerate() {
                    let source = match self.variant(&it.path) {
                        Some((id, variant)) if rest.is_some_and(|rest| at > rest) => {
                            let count = self.index[id].variants[variant].fields.len();
                            self.field(id, variant, (count + at).saturating_sub(it.elems.len()))
                        }
                        Some((id, variant)) => self.field(id, variant, at),
                        None if is_among(&last_segment(&it.path).0, "Ok Some") => source.to_vec(),
                        None => [source, &self.named_field(None, &at.to_string())].concat(),
                    };
                    self.pattern(inner, &source);
                }
            }
            _ => {}
        }
    }

    fn block(&mut self, block: &mut syn::Block) -> Vec<Node> {
        let mut value = Vec::new();
        for stmt in &mut block.stmts {
            value = match stmt {
                syn::Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                    let source = self.expr(&mut init.expr);
                    init.diverge.iter_mut().for_each(|(_, otherwise)| _ = self.expr(otherwise));
                    self.pattern(pat, &source);
                    Vec::new()
                }
                syn::Stmt::Expr(expr, _) => self.expr(expr),
                syn::Stmt::Macro(it) => self.macro_call(&mut it.mac),
                _ => Vec::new(),
            };
        }
        value
    }

    fn inside(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Node> {
        let outer = std::mem::take(&mut self.found);
        visit(self);
        std::mem::replace(&mut self.found, outer)
    }

    fn macro_call(&mut self, call: &mut syn::Macro) -> Vec<Node> {
        let (name, mut copy) = (last_segment(&call.path).0, call.clone());
        // Any other macro may print its arguments, so they stay as written.
        let call = if name == "vec" { call } else { &mut copy };
        let mut nodes = self.inside(|this| _ = desugar::visit_macro_arguments(call, this));
        if name != "vec" && !crate::types::wanted::is_plain_macro(&name) {
            let words = crate::syntax::macro_rules::words(call.tokens.clone());
            let variables = words.iter().filter(|it| self.scope.locals.contains_key(*it));
            nodes.extend(
                variables.flat_map(|it| self.variable(&crate::syntax::identifier(it, call.bang_token.span))),
            );
            self.listener.link(&nodes, &[Node::Unknown]);
            nodes = vec![Node::Unknown];
        }
        nodes
    }

    /// The value of a closure's body, whose parameters come from `inputs`.
    fn closure(&mut self, closure: &mut syn::ExprClosure, inputs: &[Node]) -> Vec<Node> {
        closure.inputs.iter().for_each(|it| self.pattern(it, inputs));
        self.results.push(self.returned());
        let mut value = self.expr(&mut closure.body);
        self.results.pop();
        value.extend(
            crate::syntax::written_types::mentions(&closure.body, "return")
                .then(|| self.returned())
                .into_iter()
                .flatten(),
        );
        value
    }

    fn path(&mut self, expr: &mut Expr) -> Vec<Node> {
        let Expr::Path(path) = &*expr else { return Vec::new() };
        let name = last_segment(&path.path).0;
        if let Some(name) = local(expr) {
            return self.variable(name);
        }
        if let Some((id, variant)) = self.variant(&path.path) {
            let fields =
                (0..self.index[id].variants[variant].fields.len()).flat_map(|at| self.field(id, variant, at));
            self.listener.link(&fields.collect::<Vec<_>>(), &[Node::Unknown]);
            return Vec::new();
        }
        if name.starts_with(char::is_uppercase) {
            let is_known = self.index.initializers.iter().any(|it| it.name == name);
            return Vec::from_iter((name != "None").then_some(if is_known {
                Node::Constant(name)
            } else {
                Node::Unknown
            }));
        }
        for id in self.functions(path) {
            let parameters = (0..self.index[id].parameters.len()).flat_map(|at| self.parameter(id, at));
            self.listener.link(&parameters.collect::<Vec<_>>(), &[Node::Unknown]);
        }
        let node = Node::Written(self.scope.number, fingerprint(expr.to_token_stream()));
        self.listener.written(expr, &node);
        vec![node]
    }

    /// A call that may mean these of the crate's functions, and one of another crate's if `is_open`.
    fn call(
        &mut self,
        name: &str,
        functions: Vec<FunctionId>,
        is_open: bool,
        mut operands: Vec<&mut Expr>,
    ) -> Vec<Node> {
        let count = operands.len();
        let functions: Vec<_> =
            functions.into_iter().filter(|&it| self.index[it].parameters.len() == count).collect();
        let is_foreign = is_open || functions.is_empty();
        let is_map = is_among(name, MAPS);
        let called = (is_foreign && (is_map || is_among(name, CALLERS))).then(|| operands.pop()).flatten();
        let mut given = Vec::new();
        for (at, operand) in operands.into_iter().enumerate() {
            let (nodes, mut is_only_called) = (self.expr(operand), !functions.is_empty());
            for &id in &functions {
                let (parameter, context) = (self.parameter(id, at), self.index.context(id));
                let is_callable =
                    self.index.signature_of(&context, &self.index[id].parameters[at].ty).is_some();
                // The callee may put another closure there.
                let ty = &self.index[id].parameters[at].ty;
                if is_callable && ty.is_mutable_reference() && ty.peeled().head != Head::Object {
                    self.listener.link(&nodes, &[Node::Unknown]);
                }
                is_only_called &= match &parameter[..] {
                    [parameter] if is_callable => self.listener.lend(&nodes, parameter),
                    _ => (self.listener.link(&nodes, &parameter), false).1,
                };
            }
            if is_only_called {
                self.listener.called_argument(operand, &nodes);
            }
            given.extend(nodes);
        }
        let result = |&id: &FunctionId| {
            declared(self.index, &self.index.context(id), &self.index[id].result, Node::Result(id))
        };
        let mut value: Vec<Node> = functions.iter().flat_map(result).collect();
        if !is_foreign {
            return value;
        }
        // A collection may keep any operand, and give back any.
        self.listener.link(&given, &given);
        if let Some(called) = called {
            let gives = match called {
                Expr::Closure(closure) => {
                    self.closure(closure, &[&given[..], &self.opaque_items(&given)].concat())
                }
                other => {
                    let nodes = self.expr(other);
                    self.listener.called_argument(other, &nodes);
                    vec![Node::Unknown]
                }
            };
            functions
                .iter()
                .for_each(|&id| self.listener.link(&self.parameter(id, count - 1), &[Node::Unknown]));
            given.retain(|_| !is_map);
            return [value, given, gives].concat();
        }
        value.extend(
            self.opaque_items(&given)
                .into_iter()
                .filter(|_| count > 0 || !is_among(name, "new"))
                .filter(|_| name != "with_capacity"),
        );
        [value, given].concat()
    }

    /// What comes from operands that hold no known closure is no known closure.
    fn opaque_items(&self, given: &[Node]) -> Vec<Node> {
        Vec::from_iter(given.is_empty().then_some(Node::Unknown))
    }

    fn function_call(&mut self, expr: &mut Expr) -> Vec<Node> {
        let Expr::Call(call) = expr else { return Vec::new() };
        let function = match bare(&call.func) {
            Expr::Path(it)
                if local(&call.func).is_none() && last_segment(&it.path).0.contains(char::is_lowercase) =>
            {
                it.clone()
            }
            _ => {
                let callee = self.expr(&mut call.func);
                for argument in &mut call.args {
                    let nodes = self.expr(argument);
                    self.listener.link(&nodes, &[Node::Unknown]);
                }
                self.listener.call(expr, &callee);
                return self.returned();
            }
        };
        if let Some((id, variant)) = self.variant(&function.path) {
            for (at, argument) in call.args.iter_mut().enumerate() {
                let nodes = self.expr(argument);
                self.listener.link(&nodes, &self.field(id, variant, at));
            }
            return Vec::new();
        }
        let (name, functions, names) =
            (last_segment(&function.path).0, self.functions(&function), names_of(&function.path));
        let is_std = is_among(&name, "Ok Some drop")
            || names
                .iter()
                .rev()
                .nth(1)
                .is_some_and(|it| is_among(it, CONTAINERS) || is_among(it, "array iter mem"));
        let is_unknown = functions.is_empty() && !is_std;
        let mut value = self.call(&name, functions, is_std, call.args.iter_mut().collect());
        if name == "new" && names.iter().rev().nth(1).is_some_and(|it| is_among(it, "Arc Box Rc")) {
            self.listener.boxed(expr, &value);
        }
        if is_unknown {
            self.listener.link(&value, &[Node::Unknown]);
            value = vec![Node::Unknown];
        }
        value
    }

    fn expr(&mut self, expr: &mut Expr) -> Vec<Node> {
        match expr {
            Expr::Assign(it) => {
                let (place, value) = (self.expr(&mut it.left), self.expr(&mut it.right));
                self.listener.link(&place, &value);
                Vec::new()
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => self.block(block),
            Expr::Block(syn::ExprBlock { block, .. }) | Expr::Loop(syn::ExprLoop { body: block, .. }) => {
                [self.block(block), self.returned()].concat()
            }
            Expr::Break(it) => {
                let value = it.expr.as_mut().map(|it| self.expr(it)).unwrap_or_default();
                self.listener.link(&self.returned(), &value);
                Vec::new()
            }
            Expr::Call(_) => self.function_call(expr),
            Expr::Closure(_) => {
                let node = Node::Written(self.scope.number, fingerprint(expr.to_token_stream()));
                if let (true, Expr::Closure(closure)) = (self.listener.written(expr, &node), expr) {
                    let value = self.closure(closure, &[Node::Unknown]);
                    self.listener.link(&self.returned(), &value);
                }
                vec![node]
            }
            Expr::Field(it) => {
                let owner = self
                    .scope
                    .type_of(&it.base)
                    .and_then(|ty| field_of(self.scope.site, &self.scope.context, &ty, &it.member));
                let base = self.expr(&mut it.base);
                match (owner, &it.member) {
                    (Some((Some(Node::Field(id, variant, at)), _)), _) => self.field(id, variant, at),
                    (Some(_), _) => base,
                    (None, syn::Member::Named(name)) => self.named_field(None, &name.to_string()),
                    (None, syn::Member::Unnamed(at)) => {
                        [base, self.named_field(None, &at.index.to_string())].concat()
                    }
                }
            }
            Expr::ForLoop(it) => {
                let items = self.expr(&mut it.expr);
                self.pattern(&it.pat, &[&items[..], &self.opaque_items(&items)].concat());
                self.block(&mut it.body);
                Vec::new()
            }
            Expr::If(it) => {
                self.expr(&mut it.cond);
                let otherwise = it.else_branch.as_mut().map(|(_, it)| self.expr(it)).unwrap_or_default();
                [self.block(&mut it.then_branch), otherwise].concat()
            }
            Expr::Index(it) => {
                let (base, _) = (self.expr(&mut it.expr), self.expr(&mut it.index));
                [self.opaque_items(&base), base].concat()
            }
            Expr::Let(it) => {
                let value = self.expr(&mut it.expr);
                self.pattern(&it.pat, &value);
                Vec::new()
            }
            Expr::Macro(it) => self.macro_call(&mut it.mac),
            Expr::Match(it) => {
                let (source, mut value) = (self.expr(&mut it.expr), Vec::new());
                for arm in &mut it.arms {
                    self.pattern(&arm.pat, &source);
                    arm.guard.iter_mut().for_each(|(_, guard)| _ = self.expr(guard));
                    value.extend(self.expr(&mut arm.body));
                }
                value
            }
            Expr::MethodCall(it) => {
                let (name, owner) = (it.method.to_string(), self.scope.type_of(&it.receiver));
                let mut functions = self.methods(&name, owner.as_ref());
                functions.retain(|&it| self.index[it].has_receiver);
                let is_own =
                    owner.is_some_and(|it| self.index.std_name(self.scope.site.pointee(&it)).is_none());
                let is_open = !is_own && self.index.is_std_method(&name);
                self.call(
                    &name,
                    functions,
                    is_open,
                    [&mut *it.receiver].into_iter().chain(&mut it.args).collect(),
                )
            }
            Expr::Path(_) => self.path(expr),
            Expr::Return(it) => {
                let value = it.expr.as_mut().map(|it| self.expr(it)).unwrap_or_default();
                self.give(&value);
                Vec::new()
            }
            Expr::Struct(it) => {
                let owner = self.variant(&it.path);
                for field in &mut it.fields {
                    let value = self.expr(&mut field.expr);
                    self.listener
                        .link(&value, &self.named_field(owner, &field.member.to_token_stream().to_string()));
                }
                it.rest.iter_mut().for_each(|base| _ = self.expr(base));
                Vec::new()
            }
            Expr::Binary(_) | Expr::Range(_) | Expr::While(_) => {
                self.inside(|this| visit_mut::visit_expr_mut(this, expr));
                Vec::new()
            }
            _ => self.inside(|this| visit_mut::visit_expr_mut(this, expr)),
        }
    }
}

impl<L: Listener> VisitMut for Walk<'_, L> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let nodes = self.expr(expr);
        self.found.extend(nodes);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let nodes = self.block(block);
        self.found.extend(nodes);
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
