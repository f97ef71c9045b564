//! One entry of a `#[rules]` table.

use super::argument::{Argument, is_float};
use crate::signature::is_constant_mark;
use crate::syntax::written_types::{bare, peeled, result_of};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, FnArg, GenericParam, ImplItemFn, Result, Stmt, Type, parse_quote};

pub enum Kind {
    Method,
    /// By the path of its trait. Its sweeps take no flags, and nothing again.
    Operator(TokenStream),
}

impl Argument {
    /// Whether it borrows an array or a slice.
    pub fn is_unsized(&self) -> bool {
        let Some(Type::Reference(reference)) = self.ty.as_ref().map(bare) else { return false };
        is_named(&reference.elem, "ArrayRef") || matches!(bare(&reference.elem), Type::Slice(_))
    }

    fn new(input: &FnArg, this: &Type, float: &Ident) -> Argument {
        let (name, declaration, ty, inputs) = match input {
            FnArg::Receiver(receiver) => {
                let ty = if receiver.reference.is_some() { parse_quote!(&#this) } else { this.clone() };
                let declaration = syn::Receiver { attrs: Vec::new(), ..receiver.clone() };
                let is_operand = !receiver.attrs.iter().any(is_constant_mark);
                (receiver.self_token.to_token_stream(), quote!(#declaration), is_operand.then_some(ty), None)
            }
            FnArg::Typed(typed) => {
                let (name, ty) = (typed.pat.to_token_stream(), without_self(&typed.ty, this));
                let inputs: Option<Vec<Type>> = match bare(&ty) {
                    Type::BareFn(closure) => Some(closure.inputs.iter().map(|it| it.ty.clone()).collect()),
                    _ => None,
                };
                let is_operand = inputs.is_none() && !typed.attrs.iter().any(is_constant_mark);
                (name.clone(), quote!(#name: #ty), is_operand.then_some(ty), inputs)
            }
        };
        let lent = through(quote!(LentOf), quote!([__Float]), ty.as_ref(), float);
        Argument { name, declaration, ty, inputs, lent }
    }
}

pub struct Entry {
    pub kind: Kind,
    pub sig: syn::Signature,
    pub arguments: Vec<Argument>,
    /// The receiver is overwritten, and takes the place of the result.
    pub is_written: bool,
    pub result: Type,
    pub seed: TokenStream,
    pub float: Ident,
    /// The items that its map needs.
    pub formula: Option<TokenStream>,
    /// The type of its map, if `#[map(..)]` gives that.
    map_type: Option<Type>,
    call: TokenStream,
    statements: Vec<Stmt>,
    map: Expr,
}

struct SpellOut<'a>(&'a Type);

impl VisitMut for SpellOut<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if matches!(ty, Type::Path(path) if path.path.is_ident("Self")) {
            *ty = self.0.clone();
        }
    }
}

pub fn without_self(ty: &Type, this: &Type) -> Type {
    let mut ty = ty.clone();
    SpellOut(this).visit_type_mut(&mut ty);
    ty
}

struct Immortal;

impl VisitMut for Immortal {
    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = parse_quote!('static);
    }
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    matches!(bare(ty), Type::Path(path) if path.path.segments[0].ident == name)
}

/// `LentOf` or `SeedOf` a type, neither of which depends on its lifetimes.
fn through(alias: TokenStream, of_array: TokenStream, ty: Option<&Type>, float: &Ident) -> TokenStream {
    match ty.map(peeled).cloned() {
        None => quote!(__rt::Constant),
        Some(Type::Tuple(unit)) if unit.elems.is_empty() => quote!(__rt::Inert),
        Some(ty) if is_float(&ty, float) => quote!(#float),
        // Spelled out, since rustc would work out the same projection thousands of times.
        Some(ty) if is_named(&ty, "ArrayRef") || is_named(&ty, "ArrayBase") => of_array,
        Some(mut ty) => {
            Immortal.visit_type_mut(&mut ty);
            quote!(__rt::libraries::#alias<__Float, #ty>)
        }
    }
}

impl Entry {
    pub fn new(function: &ImplItemFn, this: &Type, float: &Ident, kind: Kind) -> Result<Entry> {
        let mut sig = function.sig.clone();
        let is_written = sig.receiver().is_some_and(|it| it.reference.is_some() && it.mutability.is_some());
        if sig.receiver().is_some_and(|it| it.reference.is_none()) && matches!(kind, Kind::Method) {
            sig.generics.make_where_clause().predicates.push(parse_quote!(Self: Sized));
        }
        let arguments: Vec<Argument> = sig.inputs.iter().map(|it| Argument::new(it, this, float)).collect();
        if arguments.is_empty() {
            return Err(Error::new_spanned(&sig.ident, "a function without arguments needs no rule"));
        }
        // A closure is lent the derivative of each input, even of an index.
        let inputs = arguments.iter().flat_map(|it| it.inputs.iter().flatten());
        for input in inputs.filter(|it| !is_float(it, float)).map(peeled) {
            sig.generics.make_where_clause().predicates.push(parse_quote!(#input: __rt::Varying));
        }
        let result = without_self(&result_of(&sig.output), this);

        let (mut statements, mut formula) = (function.block.stmts.clone(), None);
        let map = match (
            function.attrs.iter().find(|it| it.path().is_ident("formula") || it.path().is_ident("pointwise")),
            statements.pop(),
        ) {
            (Some(mark), _) => {
                let (items, map) = super::formula::expand(function, mark, &arguments, float)?;
                (statements, formula) = (Vec::new(), Some(items));
                map
            }
            (None, Some(Stmt::Expr(map, None))) => map,
            _ => {
                return Err(Error::new_spanned(&sig.ident, "end the body in a map, or mark it `#[formula]`"));
            }
        };
        let (name, names) = (&sig.ident, arguments.iter().map(|argument| &argument.name));
        let constants = sig.generics.params.iter().filter_map(|param| match param {
            GenericParam::Const(param) => Some(&param.ident),
            _ => None,
        });
        let constants: Vec<&Ident> = constants.collect();
        let turbofish = (!constants.is_empty()).then(|| quote!(::<#(#constants),*>));
        let call = match (function.attrs.iter().find(|it| it.path().is_ident("value")), &kind) {
            (Some(value), _) => value.meta.require_list()?.tokens.clone(),
            (None, Kind::Operator(operator)) => quote!(#operator::#name(#(#names),*)),
            (None, Kind::Method) => quote!(<#this>::#name #turbofish(#(#names),*)),
        };
        let seed = through(quote!(SeedOf), quote!(__rt::Seq<__Float>), Some(&result), float);
        let map_type = function
            .attrs
            .iter()
            .find(|it| it.path().is_ident("map"))
            .map(|it| it.parse_args())
            .transpose()?;
        let float = float.clone();
        Ok(Entry {
            kind,
            sig,
            arguments,
            is_written,
            result,
            seed,
            float,
            formula,
            map_type,
            call,
            statements,
            map,
        })
    }

    /// The type of what the first sweep records, where that can serve as its pullback. Unlike a closure's, it has no lifetime.
    pub fn record_type(&self) -> Option<TokenStream> {
        let is_callable = match self.kind {
            Kind::Method => self.arguments.len() <= 3 && self.arguments.iter().all(|it| !it.is_unsized()),
            Kind::Operator(_) => self.arguments.len() == 2,
        };
        let map =
            self.map_type.as_ref().filter(|_| is_callable && !self.is_written && !self.has_closure())?;
        let form = |ty: Option<&Type>| {
            let mut ty = ty.map_or(parse_quote!(()), |it| peeled(it).clone());
            Immortal.visit_type_mut(&mut ty);
            quote!(<#ty as __rt::libraries::Operand<__Float>>::Form)
        };
        let forms = self.arguments.iter().map(|it| form(it.ty.as_ref()));
        let operands = forms
            .rfold(quote!(()), |rest, form| quote!((__rt::libraries::KeptBy<__Float, #form, #map>, #rest)));
        let result = form(Some(&self.result));
        Some(quote!(__rt::libraries::Record<__Float, #map, #operands, #result>))
    }

    /// Those of an operator's trait of rules.
    pub fn associated_types(&self) -> TokenStream {
        let (sides, lent) =
            ([quote!(Left), quote!(Right)], self.arguments.iter().map(|argument| &argument.lent));
        let sides = sides.into_iter().zip(lent).map(|(side, lent)| quote!(type #side = #lent;));
        let seed = (!self.is_written).then_some(&self.seed).map(|seed| quote!(type Seed = #seed;));
        quote!(#(#sides)* #seed)
    }

    /// Statements that define `map` and `value`. `before_call` may use the former, unless it needs the result.
    pub fn steps(&self, before_call: TokenStream) -> TokenStream {
        let Entry { call, statements, map, result, .. } = self;
        match crate::syntax::bare(map) {
            Expr::Closure(syn::ExprClosure { inputs, body, .. }) => {
                quote!(#(#statements)* let value: #result = #call; let map = { let #inputs = &value; #body };)
            }
            _ => quote!(#(#statements)* let map = #map; #before_call let value: #result = #call;),
        }
    }

    /// A reference to what the function produced, once it has run.
    pub fn produced(&self) -> TokenStream {
        match bare(&self.result) {
            _ if self.is_written => self.arguments[0].operand(),
            Type::Reference(_) => quote!(value),
            _ => quote!(&value),
        }
    }
}
