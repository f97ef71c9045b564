//! The input, checked. A struct is treated as an enum with one nameless variant.

use super::types;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Generics, Ident, Member, Type, parse_quote};

pub struct Model<'a> {
    pub name: &'a Ident,
    pub generics: &'a Generics,
    pub is_enum: bool,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub name: Option<&'a Ident>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub member: Member,
    /// With `Self` spelled out, since the shadow is another type.
    pub ty: Type,
    pub is_constant: bool,
    /// rustc decides whether it is constant, by its type.
    pub is_doubtful: bool,
    pub is_erased: bool,
    /// It holds closures whose captures vary.
    pub is_sealed: bool,
}

impl<'a> Model<'a> {
    pub fn new(input: &'a DeriveInput) -> syn::Result<Self> {
        let mut errors = Vec::new();
        check_unmarked(&input.attrs, &mut errors);
        let name = &input.ident;
        let (_, arguments, _) = input.generics.split_for_impl();
        let this: Type = parse_quote!(#name #arguments);
        let variants = match &input.data {
            Data::Struct(data) => {
                vec![Variant { name: None, fields: fields(&data.fields, &this, &mut errors) }]
            }
            Data::Enum(data) => {
                let variant = |variant: &'a syn::Variant| {
                    check_unmarked(&variant.attrs, &mut errors);
                    Variant {
                        name: Some(&variant.ident),
                        fields: fields(&variant.fields, &this, &mut errors),
                    }
                };
                data.variants.iter().map(variant).collect()
            }
            Data::Union(data) => {
                let message = "a union cannot carry a derivative, as its live field is unknown; use an enum";
                return Err(Error::new_spanned(data.union_token, message));
            }
        };
        let error = errors.into_iter().reduce(|mut all, error| {
            all.combine(error);
            all
        });
        let is_enum = matches!(input.data, Data::Enum(_));
        error.map_or(Ok(Model { name, generics: &input.generics, is_enum, variants }), Err)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    pub fn varying_types(&self) -> impl Iterator<Item = &Type> {
        self.fields().filter(|field| !field.is_constant).map(|field| &field.ty)
    }
}

impl Field {
    /// The type whose functions work on the field.
    pub fn operations(&self) -> proc_macro2::TokenStream {
        let ty = &self.ty;
        if self.is_doubtful {
            quote::quote!(<__rt::field_of!(#ty)>)
        } else if self.is_erased {
            quote::quote!(<__rt::ErasedField<#ty>>)
        } else {
            quote::quote!(<__rt::Field<#ty>>)
        }
    }
}

fn marks(attrs: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attrs.iter().filter(|attr| attr.path().is_ident("constant"))
}

fn check_unmarked(attrs: &[Attribute], errors: &mut Vec<Error>) {
    errors.extend(marks(attrs).map(|mark| {
        Error::new_spanned(mark, "`#[constant]` belongs on a field; mark each field that has no derivative")
    }));
}

fn fields(fields: &Fields, this: &Type, errors: &mut Vec<Error>) -> Vec<Field> {
    let field = |(field, member): (&syn::Field, Member)| {
        for mark in marks(&field.attrs).filter(|mark| mark.meta.require_path_only().is_err()) {
            errors.push(Error::new_spanned(mark, "`#[constant]` takes no arguments"));
        }
        let is_constant = marks(&field.attrs).next().is_some();
        Field {
            member,
            ty: types::spell_out_self(&field.ty, this),
            is_constant,
            is_doubtful: false,
            is_erased: false,
            is_sealed: false,
        }
    };
    fields.iter().zip(fields.members()).map(field).collect()
}
