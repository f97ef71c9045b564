//! `forward` and `backward`: the sweep that differentiated callers use, with its pullback inside a tape.

use super::input::Input;
use super::{Entry, Head};
use crate::items::names::{self, local, rt};
use crate::items::{bounds, sweep};
use crate::signature::{Mode, Place};
use crate::syntax::written_types::{as_ident, bare, bounds_of, constructor, last_segment};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Type;
use syn::ext::IdentExt;

/// FNV-1a. A sibling cannot declare a type to stand for it, so a number does.
fn hash(name: &Ident) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.to_string().bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

impl Entry<'_> {
    /// Whether the caller of `forward` still has the argument afterwards.
    fn survives(&self, ty: &Type) -> bool {
        matches!(bare(ty), Type::Reference(_)) || self.is_plainly_copy(ty)
    }

    pub(super) fn is_plainly_copy(&self, ty: &Type) -> bool {
        let lists = [&self.function.enclosure.scope.generics, &self.generics];
        let is_bounded = |name| {
            lists.iter().flat_map(|list| bounds_of(name, list)).any(|bound| last_segment(bound).0 == "Copy")
        };
        let (name, arguments) = constructor(ty).unwrap_or_default();
        match (bare(ty), name.as_str(), &arguments[..]) {
            (Type::Reference(reference), ..) => reference.mutability.is_none(),
            (Type::Array(array), ..) => self.is_plainly_copy(&array.elem),
            (Type::Tuple(tuple), ..) => tuple.elems.iter().all(|part| self.is_plainly_copy(part)),
            (_, "Option", [content]) => self.is_plainly_copy(content),
            (Type::BareFn(_), ..) | (_, "char", []) => true,
            _ => self.function.signature.types.of(ty).is_scalar() || as_ident(ty).is_some_and(is_bounded),
        }
    }

    /// Each input, and whether `backward` gets its argument.
    fn split_inputs(&self) -> impl Iterator<Item = (&Input, bool)> {
        let parameters = &self.function.signature.parameters;
        let varying = parameters.iter().filter(|parameter| parameter.mode != Mode::Constant);
        self.inputs.iter().zip(varying.map(|parameter| self.survives(&parameter.written)))
    }

    /// It lists the generic parameters, since `backward` may have no argument to infer them from.
    fn marker(&self) -> TokenStream {
        let rt = rt();
        let types = self.generics.type_params().map(|param| &param.ident);
        let is_length = |ty: &Type| as_ident(ty).is_some_and(|name| name == "usize");
        let lengths = self.generics.const_params().filter(|it| is_length(&it.ty)).map(|it| &it.ident);
        let name = hash(&self.function.name);
        match self.function.place() {
            Place::Free if bounds::arguments(&self.generics).next().is_none() => quote!(Self),
            _ => {
                let phantom = quote!(::core::marker::PhantomData);
                quote!((#phantom<Self>, #rt::Method<#name>, #(#phantom<#types>,)* #([(); #lengths],)*))
            }
        }
    }

    /// For each parameter whose values `backward` compares, the variable with its fingerprint, and an expression for
    /// that. No pullback reads a `&mut` argument, and one function may have several addresses.
    fn fingerprints(&self) -> impl Iterator<Item = Option<(Ident, TokenStream)>> {
        self.function.signature.parameters.iter().zip(&self.names).enumerate().map(
            |(at, (parameter, name))| {
                let (rt, ty) = (rt(), bare(&parameter.written));
                let borrow = if matches!(ty, Type::Reference(_)) { quote!(&*#name) } else { quote!(&#name) };
                (self.is_plainly_copy(ty) && !matches!(ty, Type::BareFn(_)))
                    .then(|| (local("fingerprint", at), quote!(#rt::fingerprint!(#borrow))))
            },
        )
    }

    /// What the tape keeps beside the pullback: variables, and their types.
    fn kept(&self) -> (Vec<Ident>, Vec<TokenStream>) {
        let (rt, super::Seeds { outcome, result_shape, .. }) = (rt(), self.seeds());
        let adjoint_type = outcome.adjoint_type;
        let of_result =
            result_shape.map(|_| (local("result_shape", 0), quote!(#rt::KeptShape<#adjoint_type>)));
        let fingerprints = self.fingerprints().flatten().map(|(kept, _)| (kept, quote!(#rt::Fingerprint)));
        let of_inputs = self.split_inputs().flat_map(|(input, survives)| input.kept(survives));
        of_inputs.chain(of_result).chain(fingerprints).unzip()
    }

    fn tape_type(&self, pullback: TokenStream) -> TokenStream {
        let (rt, marker, (_, kept)) = (rt(), self.marker(), self.kept());
        quote!(#rt::SplitTape<#marker, #pullback, (#(#kept,)*)>)
    }

    pub(super) fn forward(&self) -> TokenStream {
        let Entry { function, names, value, .. } = self;
        let (rt, seeds, (kept, _)) = (rt(), self.seeds(), self.kept());
        let (start, pullback, result_shape) =
            (local("start", 0), local("pullback", 0), local("result_shape", 0));
        // Where a change could go unseen, the tape keeps what it needs and does not read the argument again.
        let flags = function.signature.parameters.iter().zip(self.fingerprints()).map(|pair| match pair {
            (parameter, Some((kept, _))) if parameter.reread => quote!(#kept.is_complete()),
            _ => quote!(false),
        });
        let fingerprints = self.fingerprints().flatten().map(|(kept, taken)| quote!(let #kept = #taken;));
        let mut arguments: Vec<TokenStream> = names.iter().map(Ident::to_token_stream).collect();
        arguments.insert(usize::from(function.place() != Place::Free), quote!([#(#flags),*]));
        let (sweep, generics) = (function.item("sweep"), bounds::arguments(&self.generics));
        let before = self.split_inputs().map(|(input, survives)| input.keep_before(survives));
        let after = self.split_inputs().map(|(input, survives)| input.keep_after(survives));
        let statements = quote! {
            #(#before)*
            #(#fingerprints)*
            let #start = #rt::metered();
            let (#value, #pullback) = Self::#sweep::<#(#generics),*>(#(#arguments),*);
            #(#after)*
        };
        let super::Outcome { value_type, adjoint_type, .. } = &seeds.outcome;
        let (shape, frame) =
            (seeds.result_shape.iter(), quote!(<#value_type as #rt::Input<#adjoint_type>>::zeroed(&#value)));
        let (pullback, pullback_type) = match sweep::is_pooled(function) {
            true => (
                sweep::forwarding(function, quote!(#pullback)),
                sweep::forwarding_type(function, &self.generics),
            ),
            false => (quote!(#pullback), sweep::pullback_type(function)),
        };
        let tail = quote! {
            #(let #result_shape = #rt::keep_shape(#shape, || #frame);)*
            (#value, #rt::split_tape(#pullback, (#(#kept,)*), #start))
        };
        let tape = self.tape_type(pullback_type);
        let head = Head {
            role: "forward",
            doc: "The value of `{}`, and the tape from which `backward` gives derivatives.",
            extra: Vec::new(),
            output: quote!((#value_type, #tape)),
        };
        self.define(head, &seeds.outcome, statements, tail)
    }

    pub(super) fn backward(&self) -> TokenStream {
        let Entry { function, names, .. } = self;
        let (rt, seeds, (kept, _)) = (rt(), self.seeds(), self.kept());
        let (tape, pullback, result_shape) =
            (names::parameter("tape"), local("pullback", 0), local("result_shape", 0));
        let parameters = &function.signature.parameters;
        let has_receiver =
            parameters.first().is_some_and(|this| this.is_receiver && self.survives(&this.written));
        let receiver = has_receiver.then(|| function.receiver(names).0);
        let declarations =
            (parameters.iter().filter(|parameter| !parameter.is_receiver).zip(&self.declarations))
                .filter(|(parameter, _)| self.survives(&parameter.written))
                .map(|(_, declaration)| declaration);

        let reread = parameters.iter().zip(names).map(|(parameter, name)| match parameter.reread {
            true => quote!(::core::option::Option::Some(#name)),
            false => quote!(::core::option::Option::None),
        });
        let slots = self.each_parameter(Input::slot, quote!(#rt::absent()));
        let resume = self.split_inputs().map(|(input, survives)| input.resume(survives));
        let of_value = local("of_value", 0);
        let check =
            seeds.result_shape.as_ref().map(|_| quote!(#result_shape.check_seed(&#of_value, "the result");));
        let unchanged = self.fingerprints().zip(names).filter_map(|(fingerprint, name)| {
            let name = name.unraw().to_string();
            fingerprint.map(|(kept, taken)| quote!(#rt::check_unchanged(#name, #taken, #kept);))
        });

        let types = sweep::pullback_parameters(function);
        let tape_type = self.tape_type(quote!(impl ::core::ops::FnOnce(#(#types),*)));
        let super::Seeds { declaration, unpack, adjoint, outcome, .. } = &seeds;
        let mut generics = self.generics.clone();
        bounds::add(&mut generics, outcome.predicate.clone());
        let ((output, gradient), where_clause) = (self.gradient(), &generics.where_clause);
        let doc = "The product of `seed` with the Jacobian of `{}`, from the tape of `forward`. It takes the same \
                   arguments, as `forward` left them, without those that it consumed.\n\n# Panics\n\n\
                   If the seed's lengths or keys differ from the outputs', or an argument has changed.";
        let start = self.start("backward", doc);
        let body = quote! {
            let (#pullback, (#(#kept,)*)) = #rt::open_tape(#tape);
            #unpack
            #check
            #(#resume)*
            #(#unchanged)*
            #pullback(#(#reread,)* #(#slots,)* #adjoint);
            #gradient
        };
        quote! {
            #start #generics(#receiver #tape: #tape_type, #(#declarations,)* #declaration) -> #output #where_clause {
                #body
            }
        }
    }
}
