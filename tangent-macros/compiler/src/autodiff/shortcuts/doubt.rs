//! Makes outputs depend on tested values with an unknown slope, and leaves their bits as they are.
//!
//! A *doubt* is a varying `f64` that counts the tests that have been doubted, and depends so on their sources.

use super::survey::{Survey, fields_only};
use crate::ir::{
    Argument, BinOp, Block, Call, Callee, Expr, FloatKind, Flow, Kind, Op, Place, Role, Rule, RuntimeRule,
    SeqKind, Step, Stmt, Ty, Value, Var, Vars,
};
use proc_macro2::{Span, TokenStream};
use quote::quote;

pub struct Doubter<'a> {
    pub vars: &'a mut Vars,
    pub span: Span,
}

pub fn copy_of(place: Place) -> Value {
    Value {
        expr: Expr::Read(place.clone()),
        rule: Rule::Flows(vec![Flow { into: Vec::new(), source: place, repeated: false }]),
    }
}

/// Whether doubt can be cast on a value of this type whatever its variant or length.
pub fn has_fixed_floats(ty: &Ty) -> bool {
    match ty {
        Ty::Tuple(parts) => parts.iter().all(|part| part.is_scalar() || has_fixed_floats(part)),
        Ty::Seq(SeqKind::Array(_), element) => has_fixed_floats(element),
        other => other.is_float(),
    }
}

impl Doubter<'_> {
    fn varying(&mut self, name: &str, ty: Ty, value: Value, block: &mut Block) -> Var {
        let var = self.vars.add(name, Role::Temporary, ty, self.span);
        self.vars[var].varying = true;
        block.push(Kind::Let(var, Some(value)).at(self.span));
        var
    }

    fn constant(&mut self, name: &str, ty: Ty, value: Expr, block: &mut Block) -> Var {
        let var = self.vars.add(name, Role::Temporary, ty, self.span);
        block.push(Kind::define(var, value).at(self.span));
        var
    }

    /// Declares a doubt that has counted nothing.
    pub fn declare(&mut self, block: &mut Block) -> Var {
        let doubt =
            self.varying("doubt", Ty::FLOAT, Value::passive(Expr::Float(0.0, FloatKind::Concrete)), block);
        (self.vars[doubt].mutable, self.vars[doubt].annotation) =
            (true, Some(syn::parse_quote!(::core::primitive::f64)));
        doubt
    }

    /// A zero with an unknown slope by a float, in the float type `ty`.
    fn zero(&mut self, float: Place, ty: syn::Type, result: Ty, block: &mut Block) -> Var {
        let own = self.vars.type_of(&float);
        // As opaque code it is not read again by the backward sweep, which cannot follow a reference to a reference.
        let copy = Value {
            expr: Expr::pure(quote!(__0), vec![Expr::Read(float.clone())], self.span),
            ..copy_of(float)
        };
        let float = self.varying("tested", own.clone(), copy, block);
        let primitive = |expr| Value { expr, rule: Rule::Primitive };
        let zero = self.varying("zero", own, primitive(Expr::Op(Op::Doubt, vec![float.into()])), block);
        self.varying("zero", result, primitive(Expr::Cast(Box::new(zero.into()), Box::new(ty))), block)
    }

    /// Makes a doubt depend on the floats in `sources`.
    pub fn gather(&mut self, doubt: Var, sources: &[Place], survey: &Survey) -> Block {
        let mut block = Block::new();
        for source in sources {
            let source = self.followed(source, survey, &mut block);
            self.each_part(source, true, &mut block, &mut |this, part, block| {
                if !this.vars.type_of(&part).is_float() {
                    return this.rule(doubt.into(), part, quote!(unknown_adjoint_), block);
                }
                let zero = this.zero(part, syn::parse_quote!((::core::primitive::f64)), Ty::FLOAT, block);
                block.push(Kind::Update(doubt.into(), BinOp::Add, zero.into()).at(this.span));
            });
        }
        block.push(self.count(doubt));
        block
    }

    fn count(&self, doubt: Var) -> Stmt {
        Kind::Update(doubt.into(), BinOp::Add, Expr::Float(1.0, FloatKind::Concrete)).at(self.span)
    }

    /// Makes the tangent of a doubt NaN if that of a value with no floats is.
    pub fn take_over(&mut self, doubt: Var, vacant: Var) -> Block {
        let mut block = vec![self.count(doubt)];
        self.rule(doubt.into(), vacant.into(), quote!(no_adjoint_), &mut block);
        block
    }

    /// Makes the floats in `outputs` depend on a doubt, if it has counted anything.
    pub fn spread(&mut self, doubt: Var, outputs: Vec<Place>) -> Block {
        let (mut block, mut then) = (Block::new(), Block::new());
        for output in outputs {
            self.each_part(output, false, &mut then, &mut |this, part, block| {
                let ty = this.vars.type_of(&part);
                let Ty::Float(kind) = &ty else {
                    return this.rule(part, doubt.into(), quote!(unknown_adjoint_), block);
                };
                // The literal lets rustc infer which float the output is.
                let typed =
                    this.varying("zero", ty.clone(), Value::passive(Expr::Float(0.0, kind.clone())), block);
                this.vars[typed].mutable = true;
                let zero = this.zero(doubt.into(), syn::parse_quote!((_)), ty, block);
                block.push(Kind::Assign(typed.into(), copy_of(zero.into())).at(this.span));
                block.push(Kind::Update(part, BinOp::Add, typed.into()).at(this.span));
            });
        }
        let has_counted = Expr::binary(BinOp::Gt, doubt, Expr::Float(0.0, FloatKind::Concrete));
        let condition = self.constant("is_in_doubt", Ty::Bool, has_counted, &mut block);
        block.push(Kind::when(condition.into(), then).at(self.span));
        block
    }

    /// A copy of a float that may change before the branch. It is read only if its test was a `hit`.
    pub fn keep(&mut self, float: &Place, hit: Var, survey: &Survey, block: &mut Block) -> Var {
        let kind = self.vars.type_of(float).float_kind().cloned().unwrap_or(FloatKind::Concrete);
        let kept =
            self.varying("tested", Ty::Float(kind.clone()), Value::passive(Expr::Float(0.0, kind)), block);
        self.vars[kept].mutable = true;
        let mut then = Block::new();
        let mut float = self.followed(float, survey, &mut then);
        while self.vars.type_of(&float).is_ref() {
            float.path.push(Step::Deref);
        }
        if self.vars.type_of(&float).is_float() {
            then.push(Kind::Assign(kept.into(), copy_of(float)).at(self.span));
        }
        block.push(Kind::when(hit.into(), then).at(self.span));
        kept
    }

    /// As much of a place as an adjoint can follow, with its indices settled.
    fn followed(&mut self, place: &Place, survey: &Survey, block: &mut Block) -> Place {
        let mut found = Place { root: place.root.clone(), path: Vec::new() };
        for step in &place.path {
            let Step::Index(index) = step else {
                found.path.push(step.clone());
                continue;
            };
            // A range that a variable holds may have been moved.
            if index.as_var().is_some_and(|it| self.vars[it].ty == Ty::Discrete) {
                break;
            } else if self.vars.type_of(&found).is_seq() {
                found.path.push(Step::Index(self.constant("i", Ty::Int, index.clone(), block).into()));
            } else if survey.keyed.contains(&fields_only(&found)) {
                let (base, span) = (Expr::borrow(false, found.clone()), self.span);
                let index: Expr = self.constant("i", Ty::Discrete, index.clone(), block).into();
                let key =
                    Expr::effect(quote!(rt::Locate::locate(__0, &__1)), vec![base, index.clone()], span);
                let key = self.constant("key", Ty::Discrete, key, block);
                let key = Expr::pure(quote!(Clone::clone(__0)), vec![Expr::borrow(false, key)], span);
                found.path.push(Step::Keyed { index, key });
            } else {
                break;
            }
        }
        found
    }

    /// Visits the floats in a place, and the parts that only a rule can take apart.
    fn each_part(
        &mut self,
        place: Place,
        enters_vecs: bool,
        block: &mut Block,
        visit: &mut dyn FnMut(&mut Self, Place, &mut Block),
    ) {
        match self.vars.type_of(&place) {
            ty if ty.is_discrete() => {}
            Ty::Ref { mutable, .. } if mutable || enters_vecs => {
                self.each_part(place.then(Step::Deref), enters_vecs, block, visit)
            }

            Ty::Tuple(parts) => (0..parts.len()).for_each(|at| {
                self.each_part(place.clone().then(Step::field(at)), enters_vecs, block, visit)
            }),
            Ty::Seq(kind, _) if kind != SeqKind::Vec || enters_vecs => {
                let end = self.constant("len", Ty::Int, place.length(), block).into();
                let (index, mut body) =
                    (self.vars.add("i", Role::Temporary, Ty::Int, self.span), Block::new());
                self.each_part(place.folded(Step::Index(index.into())), enters_vecs, &mut body, visit);
                let (label, start) = (self.vars.label("items"), Expr::Int(0));
                block.push(Kind::For { label, index, start, end, reversed: false, body }.at(self.span));
            }
            _ => visit(self, place, block),
        }
    }

    /// `slope` is the question that gives what reverse mode adds to the source's adjoint.
    fn rule(&mut self, target: Place, source: Place, slope: TokenStream, block: &mut Block) {
        let argument = |place: Place, question, written| {
            let text = quote!((&&rt::shortcuts::Look(__0)).#question());
            let expr = Expr::pure(text, vec![Expr::borrow(false, place.clone())], self.span);
            Argument { expr, place: Some(place), written, shared: false, closure: None }
        };
        let arguments =
            vec![argument(target, quote!(unknown_adjoint_), true), argument(source, slope, false)];
        let result = self.vars.add("t", Role::Temporary, Ty::Discrete, self.span);
        let call = Call {
            result,
            pullback: None,
            callee: Callee::Runtime(RuntimeRule::Doubt),
            arguments,
            may_be_plain: false,
            target: Default::default(),
        };
        block.push(Kind::Call(call).at(self.span));
    }
}
