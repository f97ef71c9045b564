//! The refusals of calls, which name the callee and what to write on it.

use super::fence::{DROP, Refusal};
use crate::index::{Head, Owner};
use crate::types::Called;

impl Refusal {
    /// Of a method of std that inference has marked. See `forbid` there.
    pub fn of_std(method: &str) -> Refusal {
        if method == "clone" { Refusal::OwnClone } else { Refusal::InteriorMutability }
    }

    /// `origin` is the variable that makes an argument vary, or empty.
    pub fn no_derivative(called: Called, origin: &str) -> Refusal {
        let (site, title) = (called.site(), called.title());
        let (index, block) = (site.index(), site.index().impl_of(called.id));
        let own_trait = match (called.owner, block.and_then(|it| it.of.as_ref()).map(|it| &it.head)) {
            (Owner::Trait(id), _) | (_, Some(&Head::Trait(id))) => Some(&index[id].name),
            _ => None,
        };
        let or_line = ", or write `tangent::differentiable!();` in its file";
        let is_in_file =
            index[called.module].name.is_some() && index[called.module].file.is_some() && called.is_copyable;
        let or_line = if is_in_file && index[called.module].offer.is_none() { or_line } else { "" };
        let rewrite = match (own_trait, block.map(|it| it.of.is_some()), called.std_trait()) {
            _ if called.is_skipped => format!("take `skip` off `{title}`"),
            (Some(name), ..) => format!("put `#[grad]` on the trait `{name}` and on its impls"),
            (.., Some("Deref")) => "name the field that it leads to".to_owned(),
            (_, Some(true), _)
                if called.is_ruled() || matches!(called.std_trait(), Some("Clone" | "TryFrom")) =>
            {
                format!("put `#[grad]` on its impl{or_line}")
            }
            (_, Some(true), _) => format!("put `#[grad(foreign)]` on its impl{or_line}"),
            _ => format!("put `#[grad]` on `{title}`{or_line}"),
        };
        match called.may_fill_cell() {
            true => Refusal::Call(
                format!(
                    "{} is passed to `{title}`, which may keep it in a cell, a lock or a static",
                    subject(origin)
                ),
                format!("keep it in a `&mut` parameter; {DROP}"),
            ),
            false => Refusal::Call(
                format!("{} is passed to `{title}`, which has no derivative", subject(origin)),
                format!("{rewrite}\nhelp: {DROP}\nnote: `{title}` is at {}", called.place()),
            ),
        }
    }

    pub fn plain_maker(called: Called) -> Refusal {
        let title = called.title();
        Refusal::Call(
            format!("`{title}` makes a closure that a varying value gets to, and has no derivative"),
            format!(
                "put `#[grad]` on `{title}`, or write `tangent::differentiable!();` in its file\nnote: `{title}` is at {}",
                called.place()
            ),
        )
    }

    pub fn held_constant(called: Called, at: usize, origin: &str) -> Refusal {
        let (title, parameter) = (called.title(), &called.parameters[at]);
        let name = parameter.name.clone().unwrap_or(format!("number {}", at + 1));
        let rewrite = match parameter.is_marked_constant {
            true => format!("take `#[constant]` off `{name}`"),
            false => format!("add `{name}` to the `wrt(..)` of `{title}`"),
        };
        Refusal::Call(
            format!("{} is passed to `{title}`, which takes `{name}` as a constant", subject(origin)),
            format!("{rewrite}\nhelp: {DROP}\nnote: `{title}` is at {}", called.place()),
        )
    }

    pub fn lower_order(called: Called, order: usize) -> Refusal {
        let (title, own) = (called.title(), called.order());
        let holder = match called.marked_trait() {
            Some(_) => "its trait and on the trait's impls".to_owned(),
            None => format!("`{title}`"),
        };
        Refusal::Call(
            format!("derivatives of order {order} pass through `{title}`, which has them to order {own}"),
            format!("write `#[grad(order = {order})]` on {holder}\nnote: `{title}` is at {}", called.place()),
        )
    }

    /// Of a function or a method of another crate.
    pub fn no_rule(name: &syn::Ident, arity: usize, is_method: bool, origin: &str) -> Refusal {
        let names: Vec<String> = (1..=arity)
            .map(|at| if is_method && at == 1 { "this".to_owned() } else { format!("x{at}") })
            .collect();
        let parameters: String = names.iter().map(|name| format!(", {name}: ..")).collect();
        let (owner, last) =
            (if is_method { "Type::" } else { "path::to::" }, names.last().map_or("x", String::as_str));
        Refusal::Call(
            format!("{} is passed to `{name}`, for which Tangent has no rule", subject(origin)),
            format!(
                "write out what `{name}` does, or give it a template:
      \
                 #[tangent::adjoint({owner}{name})]
      \
                 fn {name}_adjoint(y: ..{parameters}) {{ d[{last}] = d[y] * ..; }}
help: {DROP}"
            ),
        )
    }
}

fn subject(origin: &str) -> String {
    if origin.is_empty() {
        "a varying value".to_owned()
    } else {
        format!("a value that varies with `{origin}`")
    }
}
