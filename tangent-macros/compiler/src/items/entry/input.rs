//! One varying parameter of an entry point: how its adjoint is made, lent, and turned into a gradient.

mod direction;
mod directions;
mod frames;

use crate::items::function::Function;
use crate::items::names::{self, local, rt};
use crate::items::normalize::{spell_out_self, with_lifetimes};
use crate::signature::{Form, Parameter};
use crate::syntax::written_types::{bare, element, peeled};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Type, WherePredicate, parse_quote};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Float,
    /// A slice of floats, whose gradient is its own adjoint.
    Floats,
    /// Any other slice.
    Elements,
    Whole,
}

#[derive(Clone)]
pub struct Input {
    kind: Kind,
    /// The type of an element for a slice, and otherwise the type behind any references.
    ty: Type,
    adjoint_type: TokenStream,
    /// A shared borrow of the argument.
    value: TokenStream,
    /// How a panic names it.
    subject: String,
    adjoint: Ident,
    zeroed: Ident,
    lengths: Ident,
    pub buffer: Ident,
    pub seed: Ident,
    is_borrowed: bool,
    pub is_mutable: bool,
    pub is_out: bool,
}

impl Input {
    /// `written` is the parameter's type with its inner lifetimes named.
    pub fn new(function: &Function, at: usize, name: &Ident, written: &Type, form: Form) -> Input {
        let parameter: &Parameter = &function.signature.parameters[at];
        let spelled = spell_out_self(written, function.enclosure.scope.this.as_ref());
        let (kind, ty) = match (form, element(peeled(&spelled))) {
            (Form::Local, _) => (Kind::Float, peeled(written)),
            (Form::Slice, Some(element)) if parameter.ty.element().is_float() => (Kind::Floats, element),
            (Form::Slice, Some(element)) => (Kind::Elements, element),
            _ => (Kind::Whole, peeled(written)),
        };
        let (mut place, mut rest) = (quote!(#name), bare(written));
        while let Type::Reference(reference) = rest {
            (place, rest) = (quote!(*#place), bare(&reference.elem));
        }
        Input {
            kind,
            adjoint_type: function.adjoints().of(ty),
            ty: ty.clone(),
            value: quote!(&#place),
            subject: format!("`{}`", name.unraw()),
            adjoint: local("adjoint", at),
            zeroed: local("zeroed", at),
            lengths: local("lengths", at),
            buffer: names::parameter(&format!("d_{}", name.unraw())),
            seed: local("seed", at),
            is_borrowed: matches!(bare(written), Type::Reference(_)),
            is_mutable: parameter.ty.is_mut_ref(),
            is_out: parameter.is_out,
        }
    }

    /// The same parameter with a second set of variables, for the adjoint of its direction.
    pub fn of_direction(&self) -> Input {
        let [adjoint, zeroed] = [&self.adjoint, &self.zeroed].map(|it| format_ident!("{it}_of_direction"));
        Input { adjoint, zeroed, ..self.clone() }
    }

    fn as_input(&self) -> TokenStream {
        let (rt, Input { ty, adjoint_type, .. }) = (rt(), self);
        quote!(<#ty as #rt::Input<#adjoint_type>>)
    }

    pub fn predicate(&self, this: Option<&Type>) -> Option<WherePredicate> {
        let (rt, adjoint_type) = (rt(), &self.adjoint_type);
        matches!(self.kind, Kind::Elements | Kind::Whole)
            .then(|| self.bound(this, quote!(#rt::Input<#adjoint_type>)))
    }

    /// It holds for all lifetimes, since bounds that differed only in theirs would be ambiguous.
    fn bound(&self, this: Option<&Type>, bound: TokenStream) -> WherePredicate {
        let mut lifetimes = Vec::new();
        let ty = with_lifetimes(&spell_out_self(&self.ty, this), |_| {
            lifetimes.push(names::lifetime("any", lifetimes.len()));
            lifetimes[lifetimes.len() - 1].clone()
        });
        parse_quote!(for<'__any, #(#lifetimes),*> #ty: #bound)
    }

    fn gradient_of_one(&self) -> TokenStream {
        let (ty, as_input) = (&self.ty, self.as_input());
        if matches!(self.kind, Kind::Float | Kind::Floats) {
            quote!(#ty)
        } else {
            quote!(#as_input::Gradient)
        }
    }

    fn is_slice(&self) -> bool {
        matches!(self.kind, Kind::Floats | Kind::Elements)
    }

    pub fn gradient_type(&self) -> TokenStream {
        let (rt, one) = (rt(), self.gradient_of_one());
        if self.is_slice() { quote!(#rt::Vec<#one>) } else { one }
    }

    pub fn buffer_type(&self) -> TokenStream {
        let one = self.gradient_of_one();
        if self.is_slice() { quote!(&mut [#one]) } else { quote!(&mut #one) }
    }

    /// Declares the adjoint: zero, or for a `&mut` parameter with `is_seeded` its part of the seed.
    pub fn prepare(&self, is_seeded: bool) -> TokenStream {
        let (rt, Input { value, subject, seed, .. }) = (rt(), self);
        let is_seeded = is_seeded && self.is_mutable;
        let check = (is_seeded && self.is_slice())
            .then(|| quote!(#rt::check_len("seed", #seed.len(), #subject, (#value).len());));
        let (zeroed, adjoint) = (self.declare_zeroed(), self.declare_adjoint(is_seeded));
        if self.kind == Kind::Float { quote!() } else { quote!(#check #zeroed #adjoint) }
    }

    fn declare_adjoint(&self, is_seeded: bool) -> TokenStream {
        let (rt, Input { ty, adjoint_type, value, adjoint, seed, .. }) = (rt(), self);
        let start = match (self.kind, is_seeded) {
            (Kind::Floats, true) => quote!(#seed),
            (Kind::Floats, false) => quote!(#rt::zeros::<#ty>((#value).len())),
            (_, true) => quote!(#rt::Parameter::to_adjoint(&#seed)),
            (Kind::Elements, false) => quote!(#rt::adjoint_each::<#adjoint_type>((#value).len())),
            (Kind::Float | Kind::Whole, false) => quote!(#rt::nothing::<#adjoint_type>()),
        };
        quote!(let mut #adjoint = #start;)
    }

    fn zero_gradient(&self) -> TokenStream {
        let (rt, as_input, Input { ty, adjoint_type, value, .. }) = (rt(), self.as_input(), self);
        match self.is_slice() {
            true => quote!(#rt::zeroed_each::<#ty, #adjoint_type>(#value)),
            false => quote!(#as_input::zeroed(#value)),
        }
    }

    fn has_zeroed(&self) -> bool {
        matches!(self.kind, Kind::Elements | Kind::Whole) && !self.is_out
    }

    /// The gradient's frame. It comes before the call, which may move the argument or change its shape.
    fn declare_zeroed(&self) -> TokenStream {
        let (zeroed, zero) = (&self.zeroed, self.zero_gradient());
        if self.has_zeroed() { quote!(let #zeroed = #zero;) } else { quote!() }
    }

    /// An expression for the argument's shape. That of a slice of floats is its length.
    fn shape(&self) -> TokenStream {
        let (rt, Input { ty, adjoint_type, value, .. }) = (rt(), self);
        match self.kind {
            Kind::Float | Kind::Floats => quote!((#value).len()),
            Kind::Elements => quote!(#rt::shape_each::<#ty, #adjoint_type>(#value)),
            Kind::Whole => quote!(#rt::shape::<#ty, #adjoint_type>(#value)),
        }
    }

    /// Like [`Self::prepare`], where the buffer of a slice of floats can serve as its adjoint.
    pub fn prepare_buffer(&self) -> TokenStream {
        let (rt, Input { adjoint, buffer, .. }) = (rt(), self);
        if self.kind == Kind::Floats && !self.is_out {
            quote!(#buffer.fill(#rt::Scalar::literal(0.0)); let mut #adjoint = #buffer;)
        } else {
            self.prepare(false)
        }
    }

    pub fn check_buffer(&self) -> TokenStream {
        let (rt, Input { value, subject, buffer, .. }) = (rt(), self);
        match self.kind {
            Kind::Floats => quote!(#rt::check_len("buffer", #buffer.len(), #subject, (#value).len());),
            _ => self.check_shape("buffer", quote!(&*#buffer)),
        }
    }

    /// A seed belongs to the value as the call leaves it.
    pub fn check_seed(&self) -> TokenStream {
        let seed = &self.seed;
        self.check_shape("seed", quote!(&#seed))
    }

    fn check_shape(&self, role: &str, given: TokenStream) -> TokenStream {
        let (rt, subject, shape) = (rt(), &self.subject, self.shape());
        match self.kind {
            Kind::Float | Kind::Floats => quote!(),
            _ => quote!(#rt::check_shape(#role, &#rt::shape_of(#given), #subject, &#shape);),
        }
    }

    /// The joint function's argument, unless it returns this adjoint.
    pub fn lent(&self) -> Option<TokenStream> {
        let adjoint = &self.adjoint;
        match self.kind {
            Kind::Float => None,
            Kind::Floats => Some(quote!(&mut #adjoint[..])),
            Kind::Elements => Some(quote!(&mut #adjoint.0[..])),
            Kind::Whole => Some(quote!(&mut #adjoint)),
        }
    }

    pub fn returned(&self) -> Option<&Ident> {
        (self.kind == Kind::Float).then_some(&self.adjoint)
    }

    pub fn gradient(&self) -> TokenStream {
        let (rt, Input { adjoint, zeroed, .. }) = (rt(), self);
        match self.kind {
            Kind::Float => quote!(#rt::shown(#adjoint)),
            Kind::Floats if self.is_mutable => quote!(#rt::shown(#adjoint)),
            Kind::Floats => quote!(#adjoint),
            Kind::Elements | Kind::Whole => quote!(#rt::shown(#rt::filled(#zeroed, #adjoint))),
        }
    }

    pub fn write_buffer(&self) -> TokenStream {
        let (rt, buffer, gradient) = (rt(), &self.buffer, self.gradient());
        match self.kind {
            Kind::Floats => quote!(),
            Kind::Elements => quote!(#rt::overwrite(#buffer, #gradient);),
            Kind::Float | Kind::Whole => quote!(*#buffer = #gradient;),
        }
    }
}

/// A pullback that calls a joint function, which needs adjoints that are zero.
impl Input {
    /// Declares such an adjoint for the `argument`, and gives the joint function's argument, unless that returns it.
    pub fn fresh(&self, argument: &Ident) -> (TokenStream, Option<TokenStream>) {
        let (rt, Input { adjoint, adjoint_type, .. }) = (rt(), self);
        match self.kind {
            Kind::Float => (quote!(), None),
            Kind::Floats | Kind::Elements => (
                quote!(let mut #adjoint = #rt::adjoint_each::<#adjoint_type>(#argument.len());),
                Some(quote!(&mut #adjoint.0[..])),
            ),
            Kind::Whole => (self.declare_adjoint(false), self.lent()),
        }
    }

    pub fn fresh_adjoint(&self) -> TokenStream {
        quote::ToTokens::to_token_stream(&self.adjoint)
    }

    pub fn add_fresh_to(&self, slot: &Ident) -> TokenStream {
        let adjoint = &self.adjoint;
        if self.is_slice() { quote!(#slot.add_each(#adjoint);) } else { quote!(#slot.add(#adjoint);) }
    }
}

/// Split motion. `survives` says whether `backward` gets the argument.
impl Input {
    fn keeps_zeroed(&self, survives: bool) -> bool {
        self.has_zeroed() && (self.is_mutable || !survives)
    }

    fn keeps_lengths(&self, survives: bool) -> bool {
        survives && self.kind != Kind::Float
    }

    /// The variables that go in the tape, and their types.
    pub fn kept(&self, survives: bool) -> impl Iterator<Item = (Ident, TokenStream)> + use<> {
        let rt = rt();
        let adjoint_type = &self.adjoint_type;
        let lengths = match self.kind {
            Kind::Float | Kind::Floats => quote!(usize),
            Kind::Elements => quote!(#rt::KeptShape<#rt::Seq<#adjoint_type>>),
            Kind::Whole => quote!(#rt::KeptShape<#adjoint_type>),
        };
        let zeroed = self.keeps_zeroed(survives).then(|| (self.zeroed.clone(), self.gradient_type()));
        zeroed.into_iter().chain(self.keeps_lengths(survives).then(|| (self.lengths.clone(), lengths)))
    }

    pub fn keep_before(&self, survives: bool) -> Option<TokenStream> {
        self.keeps_zeroed(survives).then(|| self.declare_zeroed())
    }

    pub fn keep_after(&self, survives: bool) -> Option<TokenStream> {
        let (rt, lengths, shape, zero) = (rt(), &self.lengths, self.shape(), self.zero_gradient());
        let shape = if self.kind == Kind::Floats { shape } else { quote!(#rt::keep_shape(#shape, || #zero)) };
        self.keeps_lengths(survives).then(|| quote!(let #lengths = #shape;))
    }

    /// Checks the argument and its seed, and declares the adjoint.
    pub fn resume(&self, survives: bool) -> TokenStream {
        let (rt, shape, Input { subject, lengths, seed, .. }) = (rt(), self.shape(), self);
        let zero = self.zero_gradient();
        let (unchanged, fits) = match self.kind {
            Kind::Float | Kind::Floats => (
                quote!(#rt::check_same_len(#subject, #shape, #lengths);),
                quote!(#rt::check_len("seed", #seed.len(), #subject, #lengths);),
            ),
            Kind::Elements | Kind::Whole => (
                quote!(#lengths.check_argument(#subject, &#shape, || #zero);),
                quote!(#lengths.check_seed(&#seed, #subject);),
            ),
        };
        let (unchanged, fits) =
            (self.keeps_lengths(survives).then_some(unchanged), self.is_mutable.then_some(fits));
        let zeroed = (!self.keeps_zeroed(survives)).then(|| self.declare_zeroed());
        let adjoint = self.declare_adjoint(self.is_mutable);
        quote!(#unchanged #fits #zeroed #adjoint)
    }

    /// The pullback's argument.
    pub fn slot(&self) -> TokenStream {
        let (rt, adjoint) = (rt(), &self.adjoint);
        let lent = self.lent().unwrap_or(quote!(&mut #adjoint));
        quote!(#rt::whole(#lent))
    }
}
