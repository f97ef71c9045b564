//! Writes a trial: one piece of opaque code that runs both sides of a branch, and cannot write, panic or hang.
//!
//! It is the body of a closure that gives `None` where it cannot go on. Each operation keeps the types that it has in
//! the function, and so gives the same bits. Where the macro cannot see a type, `rt::shortcuts::Look` asks rustc.

mod calls;
mod expressions;
mod helper;
mod own_calls;
mod places;
mod rounding;
mod statements;

use super::region::Region;
use super::survey::Survey;
use super::syntax::Reader;
use crate::ir::{Code, Expr, Kind, Label, Place, Ty, Var, declared_in, each_statement};
pub use helper::{ROLE, helper};
pub use own_calls::member;
use places::{Path, Shape};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeMap, BTreeSet};

/// How a trial holds a variable from further out that a side writes.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// In a copy.
    Copy,
    /// In an `Option`, since it may have no value before the branch.
    Fresh,
}

struct Writer<'a> {
    reader: Reader<'a>,
    region: &'a Region,
    survey: &'a Survey,
    inner: BTreeSet<Var>,
    held: BTreeMap<Var, Held>,
    /// The places whose writes go to the trial's log.
    shapes: Vec<Shape>,
    holes: Vec<Var>,
    /// The sides' own references, which the trial replaces by what they refer to.
    aliases: BTreeMap<Var, Path>,
    /// The fresh variables that the current side has assigned to so far.
    assigned: BTreeSet<Var>,
    /// The floats that have a variable with the size of their terms.
    scaled: BTreeSet<Var>,
    /// The variables that a side changes after their declaration, for which one size would not do.
    reassigned: BTreeSet<Var>,
    labels: Vec<Label>,
    is_in_loop: bool,
    /// It writes a helper's version for trials.
    is_helper: bool,
    /// What must run before the current statement.
    checks: TokenStream,
    temporaries: usize,
    /// How many blocks have been left out.
    gaps: usize,
    /// Some value has a type that only its uses settle, which may have been left out.
    has_open_type: bool,
}

pub struct Written {
    body: TokenStream,
    holes: Vec<Var>,
    /// The variables whose values a verdict holds, in order.
    outputs: Vec<Var>,
    shapes: Vec<Shape>,
}

fn name(stem: &str, number: usize) -> Ident {
    format_ident!("__{stem}{number}", span = Span::mixed_site())
}

fn local(var: Var) -> Ident {
    name("v", var.0 as usize)
}

fn look(value: &TokenStream) -> TokenStream {
    quote!((&&&&rt::shortcuts::Look(&#value)))
}

fn number(value: &TokenStream) -> TokenStream {
    let look = look(value);
    quote!(#look.plain_number_()?)
}

/// `None` if the macro cannot tell that the sides are harmless.
pub fn write(reader: Reader, survey: &Survey, region: &Region) -> Option<Written> {
    // A read must know of the writes that come after it.
    let shapes = Writer::new(reader, survey, region, Vec::new()).both_sides()?.shapes;
    Writer::new(reader, survey, region, shapes).both_sides()
}

fn held(reader: Reader, survey: &Survey, region: &Region) -> BTreeMap<Var, Held> {
    let (mut assigned, mut moved) = (BTreeMap::new(), BTreeSet::new());
    each_statement(&region.sides, &mut |stmt| {
        if let Kind::Assign(place, value) = &stmt.kind {
            assigned.extend(place.as_var().map(|var| (var, reader.type_of(&value.expr))));
        }
        moved.extend(stmt.value().and_then(|value| value.expr.as_var()));
    });
    let is_left_alone = |var: Var| {
        region.sides.iter().any(|side| {
            let mut is_written = false;
            side.visit(&mut |stmt| is_written |= stmt.place().and_then(Place::as_var) == Some(var));
            !is_written
        })
    };
    let held = |(&var, &is_live): (&Var, &bool)| {
        let (ty, value) = (&reader.vars[var].ty, assigned.get(&var));
        let held = match value {
            _ if ty.is_ref() || ty.lends_mutably() => return None,
            Some(_) if survey.deferred.contains(&var) => Held::Fresh,
            // What one side leaves alone for later use has a value already.
            Some(value) if !ty.is_copy() && !value.is_scalar() => {
                if is_live && is_left_alone(var) && (!ty.is_seq() || ty.holds_numbers()) {
                    Held::Copy
                } else {
                    Held::Fresh
                }
            }
            Some(_) if ty.is_copy() => Held::Copy,
            _ if ty.is_scalar()
                || !is_live && (ty.holds_numbers() || ty.is_opaque() && moved.contains(&var)) =>
            {
                Held::Copy
            }
            _ => return None,
        };
        Some((var, held))
    };
    region.written.iter().filter_map(held).collect()
}

impl<'a> Writer<'a> {
    fn new(reader: Reader<'a>, survey: &'a Survey, region: &'a Region, shapes: Vec<Shape>) -> Self {
        let mut reassigned = BTreeSet::new();
        each_statement(&region.sides, &mut |stmt| reassigned.extend(stmt.place().and_then(Place::root_var)));
        Writer {
            reader: Reader { keeps_calls: true, ..reader },
            region,
            survey,
            inner: declared_in(&region.sides),
            held: held(reader, survey, region),
            shapes,
            holes: Vec::new(),
            aliases: BTreeMap::new(),
            assigned: BTreeSet::new(),
            scaled: BTreeSet::new(),
            reassigned,
            labels: Vec::new(),
            is_in_loop: false,
            is_helper: false,
            checks: TokenStream::new(),
            temporaries: 0,
            gaps: 0,
            has_open_type: false,
        }
    }

    fn both_sides(mut self) -> Option<Written> {
        let region = self.region;
        let is_output = |var: &Var| self.held.contains_key(var) || Some(*var) == region.result;
        let outputs: Vec<Var> = region.outputs().filter(is_output).collect();
        if self.held.keys().any(|&var| region.loans.cover(self.reader.vars, &var.into())) {
            return None;
        }
        let [taken, other] = [self.side(&region.sides[0], &outputs)?, self.side(&region.sides[1], &outputs)?];
        let comparisons = (0..outputs.len())
            .filter(|&at| {
                !self.survey.is_tally(self.reader.vars, outputs[at]) || Some(outputs[at]) == region.result
            })
            .map(syn::Index::from)
            .map(|at| {
                let (taken, other) = (look(&quote!(__taken.#at)), look(&quote!(__other.#at)));
                quote!(__trial.compare(#taken.contents_()?, #other.contents_()?)?;)
            });
        let unread = (0_u8..).zip(&self.shapes).filter(|(_, shape)| !shape.is_live).map(|(at, _)| at);
        let body = quote! {
            let __taken = #taken;
            __trial.turn_to_other_side();
            let __other = #other;
            rt::shortcuts::alike(&__taken, &__other);
            #(#comparisons)*
            #(__trial.forget(#unread);)*
            ::core::option::Option::Some(__taken)
        };
        self.is_typed().then_some(Written { body, holes: self.holes, outputs, shapes: self.shapes })
    }

    /// Whether rustc can infer every type without the blocks that were left out.
    fn is_typed(&self) -> bool {
        self.gaps == 0 || !self.has_open_type
    }

    /// A block that gives the values of `outputs`.
    fn side(&mut self, side: &crate::ir::Stmt, outputs: &[Var]) -> Option<TokenStream> {
        self.assigned.clear();
        let mut start = TokenStream::new();
        for (var, held) in self.held.clone() {
            let value = match held {
                Held::Fresh => quote!(::core::option::Option::None),
                Held::Copy if self.reader.vars[var].ty.is_scalar() => self.hole(var),
                Held::Copy => copy(&self.hole(var)),
            };
            let name = local(var);
            start.extend(quote!(let mut #name = #value;));
        }
        let statement = self.block(std::slice::from_ref(side))?;
        let fresh = self.held.iter().filter(|(_, held)| **held == Held::Fresh).map(|(var, _)| *var);
        // A variable that this side leaves alone has no type here.
        let idle = fresh.filter(|var| !self.assigned.contains(var));
        let typed =
            idle.map(|var| (!outputs.contains(&var)).then(|| local(var))).collect::<Option<Vec<_>>>()?;
        let values = outputs.iter().map(|&var| {
            let (name, unwrap) = (local(var), (self.held.get(&var) == Some(&Held::Fresh)).then(|| quote!(?)));
            quote!(#name #unwrap)
        });
        Some(quote!({ #start #(let _: ::core::option::Option<()> = #typed;)* #statement (#(#values,)*) }))
    }

    fn hole(&mut self, var: Var) -> TokenStream {
        let at = self.holes.iter().position(|&known| known == var).unwrap_or_else(|| {
            self.holes.push(var);
            self.holes.len() - 1
        });
        let hole = Code::hole(at);
        quote!(#hole)
    }

    /// Evaluates something before the current statement, and gives its name.
    fn settle(&mut self, value: TokenStream) -> TokenStream {
        self.temporaries += 1;
        let name = name("t", self.temporaries);
        self.checks.extend(quote!(let #name = #value;));
        quote!(#name)
    }

    fn type_of(&self, expr: &Expr) -> Ty {
        self.reader.type_of(expr)
    }
}

fn copy(place: &TokenStream) -> TokenStream {
    let look = look(place);
    quote!(#look.plain_copy_()?)
}

impl Written {
    /// The expression that gives the verdict.
    pub fn run(&self, span: Span) -> Expr {
        let (body, holes) = (&self.body, self.holes.iter().map(|&var| var.into()).collect());
        Expr::pure(quote!(rt::shortcuts::Verdict::of(|__trial| { #body })), holes, span)
    }

    /// Code that leaves the bits of the side taken. `result` is the variable of the region and that which holds it.
    ///
    /// It does not say that it writes the variables, which only the last bits and the sign of a zero would show.
    /// So a total is still one that is only added to.
    pub fn put_back(&self, verdict: Var, result: Option<(Var, Var)>, span: Span) -> Expr {
        let holder = |var: Var| result.filter(|(result, _)| *result == var).map_or(var, |(_, held)| held);
        let mut holes: Vec<Expr> =
            [verdict].iter().chain(&self.outputs).map(|&var| holder(var).into()).collect();
        let (targets, positions) =
            ((1..holes.len()).map(Code::hole), (0..self.outputs.len()).map(syn::Index::from));
        let (mut text, mut writes) = (quote!(#(#targets = __values.#positions;)*), Vec::new());
        for (at, shape) in (0_u8..).zip(&self.shapes).filter(|(_, shape)| shape.is_live) {
            let place = shape.spelled(Code::hole(holes.len()));
            let look = look(&place);
            holes.push(shape.root.into());
            writes.push(shape.root);
            text.extend(quote!(for (__at, __number) in __writes.of(#at) {
                if let ::core::option::Option::Some(__value) = #look.number_like_(__number) {
                    #place = __value;
                }
            }));
        }
        let text = quote!(if let rt::shortcuts::Verdict::Same(__values, __writes) = __0 { #text });
        Expr::Code(Code { text, holes, writes, pure: true, span })
    }
}
