//! Sorts the places that hold closures into families, for the whole crate at once.

use super::flows::{self, Listener, Scope};
use crate::index::{Context, FunctionId, Head, ModuleId, Owner, Type, TypeId};
use crate::syntax::tokens::is_among;
use crate::types::kept::{Families, Family, Member, Node};
use crate::types::{Site, wanted};
use std::collections::{BTreeMap, BTreeSet};
use syn::Expr;

/// They put no value of their own in a field.
const PLAIN_DERIVES: &str = "Clone Copy Debug Default Differentiable Eq Hash Ord PartialEq PartialOrd";
/// Each call repeats every body.
pub const MAX_CLOSURES: usize = 64;

/// Nodes that closures move between.
#[derive(Default)]
pub struct Classes {
    parents: BTreeMap<Node, Node>,
    /// Nodes that may hold a closure from where the index cannot see.
    open: BTreeSet<Node>,
}

impl Classes {
    pub fn root(&self, node: &Node) -> Node {
        std::iter::successors(Some(node), |it| self.parents.get(it)).last().unwrap_or(node).clone()
    }

    pub fn link(&mut self, a: &[Node], b: &[Node]) {
        let is_open = a.contains(&Node::Unknown) || b.contains(&Node::Unknown);
        let known = a.iter().chain(b).filter(|it| **it != Node::Unknown && !a.is_empty() && !b.is_empty());
        if a == [Node::Unknown] || b == [Node::Unknown] {
            return self.open.extend(known.cloned());
        }
        let roots: BTreeSet<Node> = known.map(|it| self.root(it)).collect();
        let Some(first) = roots.first() else { return };
        self.parents.extend(roots.iter().skip(1).map(|it| (it.clone(), first.clone())));
        self.open.extend(is_open.then(|| first.clone()));
    }
}

#[derive(Default)]
struct Survey {
    classes: Classes,
    loans: Vec<(Vec<Node>, Node)>,
    /// Each closure that is written, with its body's number.
    written: Vec<(Node, Expr, usize)>,
    calls: Vec<(Node, usize)>,
    body: usize,
}

impl Listener for Survey {
    fn link(&mut self, a: &[Node], b: &[Node]) {
        self.classes.link(a, b);
    }

    fn lend(&mut self, argument: &[Node], parameter: &Node) -> bool {
        self.loans.push((argument.to_vec(), parameter.clone()));
        true
    }

    fn written(&mut self, expr: &mut Expr, node: &Node) -> bool {
        self.written.push((node.clone(), expr.clone(), self.body));
        true
    }

    fn call(&mut self, _: &mut Expr, callee: &[Node]) {
        self.calls.extend(callee.iter().map(|it| (it.clone(), self.body)));
    }

    fn called_argument(&mut self, argument: &mut Expr, nodes: &[Node]) {
        self.call(argument, nodes);
    }
}

/// A field, a parameter or a result that holds closures.
struct Holder {
    node: Node,
    bounds: Vec<Type>,
    is_pointer: bool,
    /// It keeps them, where a parameter or a result may only stand for calls.
    is_store: bool,
    /// Code that the index cannot read may fill it.
    is_exposed: bool,
}

fn is_in_foreign_macro(site: &Site, name: &str) -> bool {
    let is_foreign = |it: &String| {
        !site.index().macros.contains_key(it)
            && !wanted::is_plain_macro(it)
            && !is_among(it, "check differentiate")
    };
    site.index().mentions.in_macros.get(name).is_some_and(|it| it.iter().any(is_foreign))
}

fn holders(site: &Site) -> Vec<Holder> {
    let (index, mut found) = (site.index(), Vec::new());
    let is_unread = index.is_detached || index.mentions.is_partial;
    let mut add =
        |node, context: &Context, ty: &Type, is_store: &dyn Fn() -> bool, is_exposed: &dyn Fn() -> bool| {
            let Some(closure) = index.closure_in(context, ty) else { return };
            let bounds = index.bounds_of(context, closure);
            let gives_closure = bounds
                .iter()
                .any(|it| it.binding("Output").is_some_and(|it| index.closure_in(context, it).is_some()));
            found.push(Holder {
                node,
                is_pointer: bounds.iter().any(|it| it.binding(Type::POINTER).is_some()),
                is_store: index.signature_of(context, ty).is_none() || is_store(),
                is_exposed: is_unread || gives_closure || is_exposed(),
                bounds,
            });
        };
    for (id, item) in (0..).map(TypeId).zip(&index.types).filter(|it| it.1.module != ModuleId::STD) {
        for (variant, at, field) in item
            .variants
            .iter()
            .enumerate()
            .flat_map(|(variant, it)| it.fields.iter().enumerate().map(move |(at, it)| (variant, at, it)))
        {
            let is_exposed = || {
                index.is_library && item.visibility.is_none() && (item.is_enum || field.visibility.is_none())
                    || !item.derives.iter().all(|it| is_among(it, PLAIN_DERIVES))
                    || [&item.name, &field.name].into_iter().any(|it| is_in_foreign_macro(site, it))
            };
            add(Node::Field(id, variant, at), &index.type_context(id), &field.ty, &|| true, &is_exposed);
        }
    }
    for called in index.function_ids().map(|it| site.called(it)).filter(|it| it.module != ModuleId::STD) {
        let context = index.context(called.id);
        let is_in_trait = matches!(called.owner, Owner::Trait(_))
            || index.impl_of(called.id).is_some_and(|it| it.of.is_some());
        let is_public = index.is_library && (called.visibility.is_none() || is_in_trait);
        let is_exposed = || {
            is_public
                || index.foreign_trait_of(called.id).is_some()
                || called.may_be_changed
                || called.has_named_entry_point()
                || is_in_foreign_macro(site, &called.name)
        };
        for (at, parameter) in called.parameters.iter().enumerate() {
            add(Node::Parameter(called.id, at), &context, &parameter.ty, &|| false, &is_exposed);
        }
        let lends = || {
            called.may_be_changed
                || is_public && (is_in_trait || called.result.any(&mut |it| it.is_mutable_reference()))
        };
        add(Node::Result(called.id), &context, &called.result, &|| !called.returns_closure(), &lends);
    }
    found
}

/// The site of a function or of a constant's value, by its number.
fn site_of(site: &Site, body: usize) -> Site {
    match body.checked_sub(site.index().functions.len()).map(|at| &site.index().initializers[at]) {
        Some(constant) => site.in_module(constant.module),
        None => site.at(FunctionId(body)),
    }
}

fn survey(site: &Site) -> Survey {
    let (index, mut survey) = (site.index(), Survey::default());
    let functions = index.functions.iter().map(|it| it.source.as_ref().map(|it| it.text.clone()));
    let constants = index.initializers.iter().map(|it| Some(format!("fn constant() {{ {} }}", it.text)));
    for (number, text) in functions.chain(constants).enumerate() {
        let site = site_of(site, number);
        let Some(Ok(mut item)) = text.as_deref().map(syn::parse_str::<syn::ItemFn>) else { continue };
        site.desugar(&mut item.sig, &mut item.block);
        let (none, mut context) = (BTreeMap::new(), Context::clone(&site.context));
        let (locals, result) = match site.function {
            Some(id) => {
                context = index.context(id);
                (
                    &site.called(id).findings().locals,
                    flows::declared(index, &context, &index[id].result, Node::Result(id)),
                )
            }
            None => {
                (&none, vec![Node::Constant(index.initializers[number - index.functions.len()].name.clone())])
            }
        };
        survey.body = number;
        Scope { site: &site, context, locals, number }.walk(&item.sig, &mut item.block, result, &mut survey);
    }
    // A trait's impls take and give what its declaration does.
    for called in
        index.function_ids().map(|it| site.called(it)).filter(|it| matches!(it.owner, Owner::Trait(_)))
    {
        let all: Vec<FunctionId> = called.implementations().iter().map(|it| it.id).collect();
        let parameters =
            (0..called.parameters.len()).map(|at| all.iter().map(|&it| Node::Parameter(it, at)).collect());
        for nodes in parameters.chain([all.iter().map(|&it| Node::Result(it)).collect::<Vec<_>>()]) {
            survey.classes.link(&nodes, &nodes);
        }
    }
    survey
}

impl Family {
    fn add(&mut self, site: &Site, holder: &Holder) {
        let others = holder.bounds.iter().filter_map(Type::foreign_name).filter(|it| *it != "Fn");
        self.markers.extend(others.map(str::to_owned));
        self.is_mutable |=
            holder.is_store && holder.bounds.iter().any(|it| it.binding(Type::MUTABLE).is_some());
        self.has_pointer |= holder.is_pointer;
        if let Node::Field(id, variant, at) = holder.node {
            let field = &site.index()[id].variants[variant].fields[at];
            self.constant_field =
                self.constant_field.take().or(field.is_marked_constant.then(|| field.name.clone()));
        }
    }

    /// Its closures, or why their values cannot show which one a place holds.
    fn list(&self, site: &Site, at: usize, written: &[&(Node, Expr, usize)]) -> Result<Vec<Member>, String> {
        let mut members: Vec<Member> = Vec::new();
        for (_, expr, body) in written {
            let site = site_of(site, *body);
            let member = Member::without_captures(&site, at, self, expr).ok_or_else(|| {
                format!("a closure {} captures a value", super::members::whereabouts(&site))
            })?;
            members
                .extend((!members.iter().any(|it| it.fingerprint == member.fingerprint)).then_some(member));
        }
        let is_number = |ty: &Type| matches!(ty.head, Head::Primitive(_));
        let is_plain = self.output().is_float() && self.inputs().iter().all(is_number);
        match members.iter().find(|it| !it.is_harmless) {
            _ if members.len() == 1 => Ok(members),
            _ if members.is_empty() || members.len() > MAX_CLOSURES => {
                Err(format!("it may be any of {} closures", members.len()))
            }
            _ if !is_plain => Err("it may be one of several that take or give more than numbers".to_owned()),
            Some(member) => Err(format!(
                "it may be one of several, and the one {} is more than a formula",
                member.whereabouts
            )),
            None => Ok(members),
        }
    }
}

impl Families {
    pub fn of(site: &Site) -> Families {
        let holders = holders(site);
        if !holders.iter().any(|it| it.is_store) {
            return Families::default();
        }
        let Survey { mut classes, mut loans, written, calls, .. } = survey(site);
        let stores = loop {
            let stores: BTreeSet<Node> =
                holders.iter().filter(|it| it.is_store).map(|it| classes.root(&it.node)).collect();
            let kept: Vec<_> = loans.extract_if(.., |(_, it)| stores.contains(&classes.root(it))).collect();
            if kept.is_empty() {
                break stores;
            }
            kept.into_iter().for_each(|(argument, parameter)| classes.link(&argument, &[parameter]));
        };
        let exposed = holders.iter().filter(|it| it.is_exposed).map(|it| &it.node);
        let open: BTreeSet<Node> = exposed.chain(&classes.open).map(|it| classes.root(it)).collect();
        let (mut families, mut keys) = (Families::default(), Vec::new());
        // The stores come first, since a parameter's bound may be in terms of its function's generics.
        let (first, rest): (Vec<&Holder>, Vec<_>) = holders.iter().partition(|it| it.is_store);
        for holder in first.into_iter().chain(rest).filter(|it| stores.contains(&classes.root(&it.node))) {
            let Some(bound) = holder.bounds.iter().find(|it| it.foreign_name() == Some("Fn")) else {
                continue;
            };
            let bound = Type::callable(
                bound.argument(0).arguments,
                bound.binding("Output").cloned().unwrap_or_default(),
            );
            let root = classes.root(&holder.node);
            let fits = |(other, known): &(Node, Type)| {
                *other == root
                    && [(&bound, known), (known, &bound)].iter().any(|(a, b)| {
                        a.arguments
                            .iter()
                            .zip(&b.arguments)
                            .all(|(a, b)| a.fit(b, &mut BTreeMap::new()) != crate::index::Fit::No)
                    })
            };
            let at = keys.iter().position(fits).unwrap_or_else(|| {
                keys.push((root.clone(), bound.clone()));
                families.list.push(Family { bound, ..Family::default() });
                keys.len() - 1
            });
            families.list[at].add(site, holder);
            families.holders.insert(holder.node.clone(), at);
        }
        for (at, (family, (root, _))) in families.list.iter_mut().zip(&keys).enumerate() {
            let function = |body: usize| (body < site.index().functions.len()).then_some(FunctionId(body));
            let fits =
                |expr: &Expr| !matches!(expr, Expr::Closure(it) if it.inputs.len() != family.inputs().len());
            let written: Vec<_> =
                written.iter().filter(|it| classes.root(&it.0) == *root && fits(&it.1)).collect();
            family.makers = written.iter().filter_map(|it| function(it.2)).collect();
            family.callers = calls
                .iter()
                .filter(|it| classes.root(&it.0) == *root)
                .filter_map(|it| function(it.1))
                .collect();
            let listed = match open.contains(root) {
                true => Err("code that Tangent cannot read may have made it".to_owned()),
                false => family.list(site, at, &written),
            };
            family.unlisted = listed.map(|it| families.listed.extend(it)).err();
            let constants = site.index().initializers.iter().map(|it| Node::Constant(it.name.clone()));
            constants
                .filter(|it| classes.root(it) == *root)
                .for_each(|it| families.constants.entry(it).or_default().push(at));
        }
        families
    }
}
