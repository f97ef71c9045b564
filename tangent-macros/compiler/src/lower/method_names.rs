//! What the name of a method says about a call whose receiver's type is unknown.

use super::queries::{as_local, is_capitalised, segments};
use crate::syntax::bare;
use crate::syntax::tokens::is_among;

/// Like [`is_among`], for the methods of nalgebra and ndarray, which count only with one of those features on.
pub fn is_of_library(name: &str, list: &str) -> bool {
    cfg!(feature = "libraries") && is_among(name, list)
}

pub fn is_library_query(name: &str) -> bool {
    is_of_library(name, "nrows ncols ndim dim raw_dim len_of shape shape_generic imax imin iamax iamin rank")
}

pub fn is_library_iterator(name: &str) -> bool {
    is_of_library(name, "outer_iter axis_iter axis_chunks_iter row_iter column_iter")
        || is_of_library(
            name,
            "outer_iter_mut axis_iter_mut axis_chunks_iter_mut row_iter_mut column_iter_mut",
        )
}

pub fn gives_shared_views(name: &str) -> bool {
    is_library_iterator(name) || is_of_library(name, "rows columns lanes windows axis_windows exact_chunks")
}

/// Methods that read their receiver and give something with no derivative. rustc confirms the result.
pub fn is_query(name: &str) -> bool {
    const QUERIES: &str = "len capacity keys contains contains_key eq ne lt le gt ge cmp partial_cmp total_cmp to_string \
        classify starts_with ends_with binary_search_by partition_point div_ceil abs_diff count_ones next_power_of_two to_usize to_isize to_i32 to_i64 to_u32 to_u64";
    ["is_", "saturating_", "wrapping_"].iter().any(|prefix| name.starts_with(prefix))
        || is_library_query(name)
        || is_among(name, QUERIES)
}

/// The queries that std or a supported library has. A trait of the user's may add others that take `&mut self`.
pub fn is_std_query(name: &str) -> bool {
    const TESTS: &str = "empty some none ok err some_and none_or ok_and err_and nan finite infinite normal subnormal \
        sign_positive sign_negative zero one sorted sorted_by sorted_by_key lt le gt ge eq ne";
    name.strip_prefix("is_").map_or_else(|| is_query(name), |test| is_among(test, TESTS))
}

/// Methods of std that overwrite their receiver.
pub fn is_mutator(name: &str) -> bool {
    const MUTATORS: &str = "push pop push_back push_front pop_back pop_front insert remove swap_remove replace \
        clear truncate drain retain next split_off swap fill reverse entry pop_first pop_last pop_if take_if get_or_insert \
        get_or_insert_with";
    name.ends_with("_mut") || is_among(name, MUTATORS)
}

/// Those of them, and the others, that store their argument there.
pub fn is_insertion(name: &str) -> bool {
    is_among(
        name,
        "append clone_from_slice copy_from_slice extend_from_slice extend_heap fill insert push push_back push_front replace resize",
    )
}

/// Methods by which a shared reference can be written through.
pub fn is_interior(name: &str) -> bool {
    ["borrow_mut", "lock", "get_or_init", "fetch_add", "send", "with_borrow_mut"].contains(&name)
}

pub fn is_len(expr: &syn::Expr) -> bool {
    matches!(bare(expr), syn::Expr::MethodCall(call) if call.method == "len" && is_place(&call.receiver))
}

pub fn is_getter(call: &syn::ExprMethodCall) -> bool {
    let name = call.method.to_string();
    // These change a matrix in place.
    name.ends_with("_mut") && !is_of_library(&name, "neg_mut scale_mut unscale_mut add_scalar_mut")
}

/// Whether an expression gives a `&mut` by the look of it.
pub fn lends_mutably(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Reference(reference) => reference.mutability.is_some(),
        syn::Expr::MethodCall(call) => {
            let name = call.method.to_string();
            is_getter(call)
                || is_among(
                    &name,
                    "as_mut_slice make_contiguous or_insert or_insert_with or_default get_or_insert get_or_insert_with",
                )
                || ["unwrap", "expect"].contains(&&*name) && lends_mutably(&call.receiver)
        }
        _ => false,
    }
}

/// Whether an expression, its operands aside, is a call that may have an effect or see one.
pub fn is_unknown_call(expr: &syn::Expr) -> bool {
    let only_builds =
        |name: &String| is_capitalised(name) || is_among(name, "once repeat zero zeros one default");
    match expr {
        syn::Expr::Call(call) => {
            !matches!(bare(&call.func), syn::Expr::Path(function) if segments(&function.path).last().is_some_and(only_builds))
        }
        syn::Expr::MethodCall(call) => {
            let name = call.method.to_string();
            let lists = [SOURCES, ADAPTORS, SHARED_ADAPTORS, "values clone to_vec unwrap"];
            let is_operator = is_among(&name, "add sub mul div rem neg");
            !(lists.iter().any(|list| is_among(&name, list))
                || is_query(&name)
                || !is_operator && crate::primitives::lookup(&name).is_some())
        }
        other => matches!(other, syn::Expr::Macro(_)),
    }
}

pub fn is_constant_name(path: &syn::ExprPath) -> bool {
    path.path.segments.last().is_some_and(|last| !last.ident.to_string().contains(char::is_lowercase))
}

/// Whether an expression names a place whose root outlives the statement.
pub fn is_place(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Path(path) => as_local(expr).is_some() || is_constant_name(path),
        syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
        | syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => is_place(inner),
        other @ syn::Expr::MethodCall(_) => lends_mutably(other),
        _ => false,
    }
}

pub const SOURCES: &str = "iter iter_mut into_iter windows chunks chunks_mut chunks_exact chunks_exact_mut";

/// Those that only iterators have.
pub const ADAPTORS: &str = "enumerate rev skip step_by chain filter_map flat_map take_while skip_while map_while scan by_ref peekable fuse cycle";

/// Those that `Option`, arrays or users' types have too.
pub const SHARED_ADAPTORS: &str = "map zip filter take flatten copied cloned inspect";

pub const CONSUMERS: &str = "sum product fold try_fold rfold reduce for_each collect unzip min_by max_by min_by_key max_by_key last \
    count any all position find find_map next nth partition try_for_each";

/// Whether a chain of calls starts from a range, or has a method that only iterators or sequences have.
pub fn has_iterator_method(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::MethodCall(call) => {
            let name = call.method.to_string();
            is_among(&name, SOURCES)
                || is_library_iterator(&name)
                || is_among(&name, ADAPTORS)
                || is_among(&name, SHARED_ADAPTORS) && has_iterator_method(&call.receiver)
        }
        other => matches!(other, syn::Expr::Range(_)),
    }
}
