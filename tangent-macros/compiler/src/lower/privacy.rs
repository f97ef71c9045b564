//! Takes back an inlined helper that uses something private in a way that its caller could not.
//!
//! A private field is reached through an accessor, which borrows all of its struct and must know whether it is written. The passes
//! never hold a borrow of one field while they write another, so only the helper's own statements can be in the way.

use super::{Helper, Lower, Val};
use crate::ir::{Block, Code, Expr, Kind, Place, SeqKind, Step, Stmt, Ty, Value, Var, each_statement};
use crate::primitives::std_methods::{self, Access};
use crate::syntax::marks;
use crate::syntax::tokens::{is_punct, map_leaves};
use crate::syntax::written_types::any_ident;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// What a helper's statements do with one variable that has private fields.
#[derive(Default)]
struct Uses {
    /// An empty path stands for any.
    fields: Vec<Vec<Step>>,
    is_private: bool,
    is_written: bool,
    /// A call may write to it, though it may as well only read.
    is_lent: bool,
    /// A borrow of a field lasts beyond its statement.
    is_held: bool,
}

impl Uses {
    fn add(&mut self, field: Vec<Step>, is_private: bool) {
        self.fields.extend((!self.fields.contains(&field)).then_some(field));
        self.is_private |= is_private;
    }
}

impl Lower<'_> {
    /// Rids a helper's `body` of the borrows that accessors would collide with. False if something is still in their way.
    pub(super) fn fit_to_accessors(&self, body: &mut Block, value: &Val) -> bool {
        let returned = if let Val::Term(term) = value { term.expr.as_var() } else { None };
        let mut suits = !self.splits_borrows(body, returned);
        if !suits {
            self.dissolve_borrows(body, returned);
            suits = !self.splits_borrows(body, returned);
        }
        each_statement(body, &mut |stmt| suits &= self.suits_accessors(stmt));
        suits
    }

    /// Puts the place that a reference to numbers borrows where the reference is used. Its statement stays, to check the bounds.
    fn dissolve_borrows(&self, body: &mut Block, returned: Option<Var>) {
        let mut whole = BTreeSet::from_iter(returned);
        each_statement(body, &mut |stmt| {
            for expr in stmt.exprs() {
                expr.visit(&mut |it| {
                    whole.extend(it.place().filter(|_| !matches!(it, Expr::Len(_))).and_then(Place::as_var))
                });
            }
        });
        let (vars, mut places) = (&self.vars, BTreeMap::<Var, Place>::new());
        for stmt in body {
            stmt.visit_mut(&mut |stmt| {
                let mut replace = |place: &mut Place| {
                    let known =
                        place.root_var().and_then(|it| places.get(&it)).filter(|_| !place.path.is_empty());
                    let Some(known) = known else { return };
                    let steps = place.path.iter().skip(usize::from(place.path[0] == Step::Deref));
                    *place = steps.fold(known.clone(), |whole, step| whole.then(step.clone()));
                };
                stmt.flows_mut().into_iter().for_each(|flow| replace(&mut flow.source));
                stmt.place_mut().into_iter().for_each(&mut replace);
                for expr in stmt.exprs_mut() {
                    expr.rewrite(&mut |part| match part {
                        Expr::Len(place)
                            if let Some(known) = place.as_var().and_then(|it| places.get(&it)) =>
                        {
                            *place = known.clone();
                        }
                        other => other.place_mut().into_iter().for_each(&mut replace),
                    });
                }
                if let Kind::Let(var, Some(Value { expr: Expr::Borrow { place, .. }, .. })) = &stmt.kind
                    && (place.is_private() && !whole.contains(var))
                    && (vars[*var].target.is_some()
                        && !vars[*var].mutable
                        && vars.type_of(place).holds_numbers())
                    && place.operands().into_iter().flat_map(Expr::mentions).all(|it| !vars.may_change(it))
                {
                    places.insert(*var, place.clone());
                }
            });
        }
    }

    /// Whether a helper's `body` holds a borrow of a struct's field while it uses another, and writes to one of them.
    fn splits_borrows(&self, body: &[Stmt], returned: Option<Var>) -> bool {
        let (mut uses, mut last, mut mentioned) = (BTreeMap::<Var, Uses>::new(), None, BTreeSet::new());
        each_statement(body, &mut |stmt| {
            mentioned.extend(stmt.mentions());
            let names_field = |place: &Place| place.path.iter().any(|it| matches!(it, Step::Field(_)));
            let is_opaque = codes(stmt).iter().any(|it| !it.holes.is_empty());
            (is_opaque || stmt.accesses().iter().any(|it| names_field(it.0))).then(|| last = Some(stmt));
        });
        // The borrow that it returns meets no other.
        let last =
            last.filter(|&last| last.blocks().is_empty() && body.iter().any(|stmt| std::ptr::eq(stmt, last)));
        each_statement(body, &mut |stmt| {
            let is_used = |var: &Var| mentioned.contains(var) || Some(*var) == returned;
            let keeps = self.may_keep_borrows(stmt, is_used) && last.is_none_or(|it| !std::ptr::eq(it, stmt));
            for (place, is_written) in stmt.accesses() {
                let field = self.separable_fields(place);
                let Some(root) = place.root_var().filter(|_| !field.is_empty()) else { continue };
                let uses = uses.entry(root).or_default();
                uses.add(field, place.is_private());
                uses.is_written |= is_written;
                uses.is_lent |= is_written && matches!(stmt.kind, Kind::Call(_));
                uses.is_held |= keeps && !self.is_fleeting(stmt, place);
            }
            // Opaque code may use any field of the variables that it has.
            for code in codes(stmt) {
                for root in code.holes.iter().filter_map(Expr::as_var) {
                    let uses = uses.entry(root).or_default();
                    let writes = self.vars.may_change(root) && !writes_nothing(code.text.clone(), true);
                    uses.add(Vec::new(), names_private_field(code.text.clone()));
                    (uses.is_written, uses.is_lent) = (uses.is_written || writes, uses.is_lent || writes);
                    uses.is_held |= keeps;
                }
            }
        });
        uses.values()
            .any(|it| it.is_private && it.is_written && it.is_held && (it.fields.len() > 1 || it.is_lent))
    }

    /// The fields on the way to a place by which Rust tells it from others. It cannot past an element of a `Vec`.
    fn separable_fields(&self, place: &Place) -> Vec<Step> {
        let is_vector = |len: usize| {
            let ty = self.vars.type_of(&Place { root: place.root.clone(), path: place.path[..len].to_vec() });
            matches!(ty.peeled(), Ty::Seq(SeqKind::Vec, _))
        };
        let steps = place.path.iter().enumerate().take_while(|(at, _)| !is_vector(*at)).map(|it| it.1);
        steps.filter(|it| matches!(it, Step::Field(_))).cloned().collect()
    }

    /// Checks what each statement shows by itself. That covers the place of an `Index` impl, which outlasts its body.
    pub(super) fn check_privacy(&mut self) {
        let private: Vec<&Helper> = self.context.helpers.values().filter(|it| it.is_private).collect();
        if private.is_empty() {
            return;
        }
        // A replay and a thread borrow each field on its own.
        let (mut is_broken, mut called, mut texts) =
            (!self.vars.marks.is_empty(), BTreeSet::new(), TokenStream::new());
        each_statement(&self.block, &mut |stmt| {
            is_broken |= !self.suits_accessors(stmt);
            texts.extend(codes(stmt).into_iter().map(|it| it.text.clone()));
            if let Kind::Call(call) = &stmt.kind {
                called.extend(self.site().target(call).map(|it| it.id));
            }
        });
        map_leaves(texts, &mut |token| {
            called.extend(
                self.site().callee(&token).filter(|_| matches!(token, TokenTree::Ident(_))).map(|it| it.id),
            );
            token
        });
        let is_blamed = |it: &&Helper| is_broken || !it.uncallable.is_disjoint(&called);
        self.facts.called.extend(private.into_iter().filter(is_blamed).map(|it| it.key.clone()));
    }

    fn suits_accessors(&self, stmt: &Stmt) -> bool {
        let may_change = |hole: &Expr| hole.mentions().into_iter().any(|var| self.vars.may_change(var));
        let only_reads = |code: &&Code| {
            let is_received = |hole: &Expr| {
                matches!(hole, Expr::Read(it) if it.is_private() && !self.vars.type_of(it).is_copy())
                    && may_change(hole)
            };
            let is_involved = code.holes.iter().any(is_received) || names_private_field(code.text.clone());
            !is_involved || writes_nothing(code.text.clone(), code.holes.iter().any(may_change))
        };
        stmt.collisions().into_iter().all(|root| stmt.can_split(&self.vars, root))
            && codes(stmt).iter().all(only_reads)
    }

    /// Whether something that a statement borrows may stay so after it, or while its blocks run.
    fn may_keep_borrows(&self, stmt: &Stmt, is_used: impl Fn(&Var) -> bool) -> bool {
        let is_data = |ty: &Ty| ty.holds_numbers() || ty.is_named() && ty.is_known();
        let stores_data = |(place, is_written): &(&Place, bool)| {
            let ty = self.vars.type_of(place);
            !is_written || is_data(if stmt.place().is_some() { &ty } else { ty.peeled() })
        };
        matches!(stmt.kind, Kind::Each { .. } | Kind::Match { .. })
            || stmt.declares().iter().any(|it| is_used(it) && !is_data(&self.vars[*it].ty))
            || !stmt.accesses().iter().all(stores_data)
    }

    /// Whether a statement only copies a place, asks for its length or assigns to it.
    fn is_fleeting(&self, stmt: &Stmt, place: &Place) -> bool {
        let mut is_fleeting =
            self.vars.type_of(place).is_copy() || stmt.place().is_some_and(|it| std::ptr::eq(it, place));
        for expr in stmt.exprs() {
            expr.visit(&mut |part| match part {
                Expr::Borrow { place: it, .. } if std::ptr::eq(it, place) => is_fleeting = false,
                Expr::Len(it) if std::ptr::eq(it, place) => is_fleeting = true,
                _ => {}
            });
        }
        is_fleeting
    }
}

fn codes(stmt: &Stmt) -> Vec<&Code> {
    let mut found = Vec::new();
    for expr in stmt.exprs() {
        expr.visit(&mut |part| found.extend(if let Expr::Code(code) = part { Some(code) } else { None }));
    }
    found
}

/// Those of a literal follow no dot.
fn names_private_field(text: TokenStream) -> bool {
    let tokens = Vec::from_iter(text);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => names_private_field(group.stream()),
        TokenTree::Ident(name) => {
            is_punct(tokens[..at].last(), '.') && marks::is_private_field(&name.clone().into())
        }
        _ => false,
    })
}

/// With `is_writable`, a method could write to one of its variables.
fn writes_nothing(text: TokenStream, is_writable: bool) -> bool {
    let Ok(expr) = syn::parse2::<syn::Expr>(text.clone()) else { return false };
    let only_reads = |name: &syn::Ident| {
        let name = name.to_string();
        name == "clone"
            || crate::primitives::lookup(&name).is_some()
            || matches!(std_methods::access(&name), Some(Access::Reads | Access::Calls))
    };
    let survey = super::queries::Survey::of(&expr);
    !survey.has_assignment
        && !any_ident(&text, &|name| name == "mut")
        && (!is_writable || survey.methods.iter().all(only_reads))
}
