//! What goes between the parentheses of `#[grad(..)]`.

use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Item, Meta, Result, Token};

/// Which parameters to differentiate by.
#[derive(Clone, Default)]
pub struct Selection {
    /// `None` stands for every parameter that can carry a derivative.
    pub wrt: Option<Vec<Ident>>,
    pub out: Vec<Ident>,
}

/// For each borrowed slice of a function, the number of the source that it is cut from. The sources follow the arguments.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lending(pub Vec<Option<usize>>);

impl Lending {
    pub fn source_count(&self) -> usize {
        self.0.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// What the derivatives that take these sources are named after.
    pub fn role(&self) -> String {
        let digits = self.0.iter().map(|it| it.map_or("x".to_owned(), |source| source.to_string()));
        format!("within_{}", digits.collect::<String>())
    }
}

pub fn is_constant_mark(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("constant")
}

#[derive(Clone)]
pub struct Options {
    pub selection: Selection,
    pub name: Option<Ident>,
    pub aux: bool,
    pub order: usize,
    pub optimize: bool,
    pub tune: bool,
    pub fast_math: bool,
    pub stages: bool,
    pub check_finite: bool,
    pub skip: bool,
    pub boxed: bool,
    pub foreign: bool,
    pub object: bool,
    /// The attribute stands on this very item, not on a block around it.
    pub is_direct: bool,
    /// Only a public function gets entry points, and no Jacobians or Hessians. This project's largest tests ask for it,
    /// since the rest is much of their time to compile.
    pub is_minimal: bool,
    /// No attribute asks for it. It is reached through `differentiable!`, and only its callers need its derivatives.
    pub is_offered: bool,
    /// With `check_finite`, for a copy whose tokens have no places: where each varying operation stands in the original.
    pub operation_places: Vec<String>,
    /// The only entry points that are called. Generated code gives them.
    pub entries: Vec<String>,
    /// For a set of derivatives that takes sources.
    pub lending: Lending,
    /// Something in the attribute was refused.
    pub is_faulty: bool,
    /// Each option as it was written.
    given: Vec<(String, Span)>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            selection: Selection::default(),
            name: None,
            lending: Lending::default(),
            aux: false,
            order: if cfg!(tangent_third_order) { 3 } else { 1 },
            optimize: true,
            tune: true,
            fast_math: cfg!(tangent_fast_math),
            stages: false,
            check_finite: false,
            skip: false,
            boxed: false,
            foreign: false,
            object: false,
            is_direct: false,
            is_minimal: false,
            operation_places: Vec::new(),
            is_offered: false,
            entries: Vec::new(),
            is_faulty: false,
            given: Vec::new(),
        }
    }
}

pub fn is_grad(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == "grad")
}

fn names(meta: &ParseNestedMeta) -> Result<Vec<Ident>> {
    let list;
    syn::parenthesized!(list in meta.input);
    Ok(list.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect())
}

impl Options {
    /// These options, and those of an attribute on the item itself.
    pub fn with(mut self, arguments: TokenStream, errors: &mut Vec<Error>) -> Options {
        self.is_direct = true;
        if let Err(error) = syn::meta::parser(|meta| self.read(&meta)).parse2(arguments) {
            self.is_faulty = true;
            errors.push(error);
        }
        self
    }

    /// The options of an item inside this one. Takes its own `#[grad]` out of `attributes`.
    pub fn inside(&self, attributes: &mut Vec<Attribute>, errors: &mut Vec<Error>) -> Options {
        let Options { optimize, tune, fast_math, check_finite, boxed, skip, order, is_minimal, .. } = *self;
        let mut options = Options {
            optimize,
            tune,
            fast_math,
            check_finite,
            boxed,
            skip,
            order,
            is_minimal,
            ..Options::default()
        };
        for attribute in attributes.extract_if(.., |attribute| is_grad(attribute)) {
            options.skip = false;
            options = match attribute.meta {
                Meta::List(list) => options.with(list.tokens, errors),
                _ => options.with(TokenStream::new(), errors),
            };
        }
        options
    }

    fn read(&mut self, meta: &ParseNestedMeta) -> Result<()> {
        let option = meta.path.get_ident().map(Ident::to_string).unwrap_or_default();
        if self.given.iter().any(|(earlier, _)| *earlier == option) {
            return Err(meta.error(format!("`{option}` is given twice; merge the two")));
        }
        match option.as_str() {
            "wrt" => self.selection.wrt = Some(names(meta)?),
            "out" => self.selection.out = names(meta)?,
            "name" => self.name = Some(meta.value()?.parse()?),
            "optimize" => self.optimize = meta.value()?.parse::<syn::LitBool>()?.value,
            "tune" => self.tune = meta.value()?.parse::<syn::LitBool>()?.value,
            "fast_math" => self.fast_math = true,
            "stages" => self.stages = true,
            "check_finite" => self.check_finite = true,
            "minimal" if cfg!(any(test, feature = "verify")) => self.is_minimal = true,
            "__entry" => self.entries = names(meta)?.iter().map(Ident::to_string).collect(),
            "aux" => self.aux = true,
            "skip" => self.skip = true,
            "boxed" => self.boxed = true,
            "foreign" => self.foreign = true,
            "dyn" => self.object = true,
            "order" => {
                let order = meta.value()?.parse::<syn::LitInt>()?;
                let known = order.base10_parse().ok().filter(|order| (1..=3).contains(order));
                self.order = known.ok_or_else(|| Error::new(order.span(), "`order` is 1, 2 or 3"))?;
            }
            _ => {
                return Err(meta.error(
                    "`#[grad]` takes `wrt(..)`, `out(..)`, `order = ..`, `aux`, `name = ..`, `optimize = ..`, `tune = ..`, \
                     `fast_math`, `stages`, `check_finite`, `skip`, `boxed`, `foreign` and `dyn`",
                ));
            }
        }
        self.given.push((option, meta.path.span()));
        Ok(())
    }

    /// Whether the function's derivatives are just those of its body.
    pub fn is_ordinary(&self) -> bool {
        let is_neutral = |option: &str| {
            ["wrt", "out", "order", "tune", "fast_math", "stages", "minimal"].contains(&option)
        };
        self.optimize && !self.skip && self.given.iter().all(|(option, _)| is_neutral(option))
    }

    /// Refuses the options that mean nothing on `item`.
    pub fn check_target(&self, item: &Item, errors: &mut Vec<Error>) {
        let is_trait_impl = matches!(item, Item::Impl(block) if block.trait_.is_some());
        self.check(matches!(item, Item::Fn(_)), is_trait_impl, matches!(item, Item::Trait(_)), errors);
    }

    /// An impl that had a lower order for one method would inherit the derivative of the trait's default body.
    pub fn check_in_trait(&self, block: &Options, errors: &mut Vec<Error>) {
        let given = self.given.iter().filter(|(option, _)| option == "order" && self.order != block.order);
        let problem =
            "a trait's methods all have one order; put `order` on the trait and on each of its impls";
        errors.extend(given.map(|(_, span)| Error::new(*span, problem)));
    }

    pub fn check_on_function(&self, errors: &mut Vec<Error>) {
        self.check(true, false, false, errors);
    }

    fn check(&self, is_function: bool, is_trait_impl: bool, is_trait: bool, errors: &mut Vec<Error>) {
        for (option, span) in &self.given {
            let home = match option.as_str() {
                "wrt" | "out" | "aux" | "name" | "stages" if !is_function => {
                    "a function; put it in a `#[grad(..)]` there"
                }
                "foreign" if !is_trait_impl => "the impl of a trait that has no `#[grad]`",
                "dyn" if !is_trait => "the definition of a trait",
                _ => continue,
            };
            errors.push(Error::new(*span, format!("`{option}` belongs on {home}")));
        }
    }
}
