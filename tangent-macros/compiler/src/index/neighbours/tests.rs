use super::{file, fingerprint};
use crate::ir::{SeqKind, Ty};
use std::sync::Arc;

const CALLER: &str = "fn caller(x: f64) -> f64 { helper(x) }";

fn scope_in(text: &str) -> Option<Arc<super::scope::Scope>> {
    let caller: syn::ItemFn = syn::parse_str(CALLER).unwrap();
    file::scopes(&text.replace("CALLER", CALLER)).remove(&fingerprint(&caller.sig, &caller.block))?
}

fn helpers_in(text: &str) -> Vec<String> {
    scope_in(text).map(|scope| scope.helpers.keys().cloned().collect()).unwrap_or_default()
}

#[test]
fn helpers_come_from_the_same_scope_only() {
    let text =
        "#[grad] fn outer() {} mod a { #[grad] fn before() {} CALLER #[grad] fn after() {} fn plain() {} }
                mod b { #[grad] fn elsewhere() {} }";
    assert_eq!(helpers_in(text), ["after", "before"]);
    assert_eq!(helpers_in("fn test() { #[grad] fn local() {} CALLER }"), ["local"]);
    assert_eq!(helpers_in("#[grad] fn free() {} impl Model { CALLER }"), ["free"]);
}

#[test]
fn a_module_s_attribute_covers_its_functions_unless_it_has_templates() {
    assert_eq!(helpers_in("#[grad] mod a { fn helper() {} CALLER }"), ["caller", "helper"]);
    assert!(helpers_in("#[grad] mod a { fn helper() {} #[adjoint(helper)] fn rule() {} CALLER }").is_empty());
}

#[test]
fn inherent_methods_are_helpers_unless_a_trait_has_their_name() {
    let text = "#[grad] impl A { fn one(&self) {} fn two(&self) {} } impl T for A { fn two(self) {} }
                #[grad] impl<X> B<X> { fn three(&self) {} } CALLER";
    assert_eq!(helpers_in(text), ["A::one"]);
}

#[test]
fn what_may_not_be_as_written_is_left_out() {
    assert!(helpers_in("#[grad] #[cfg(test)] fn a() {} #[rewrite] #[grad] fn b() {} CALLER").is_empty());
    assert!(scope_in("#[rewrite] mod a { CALLER }").is_none());
    assert!(scope_in("mod a { CALLER } mod b { CALLER }").is_none());
    assert!(scope_in("CALLER }").is_none());
}

#[test]
fn fields_of_numbers_have_types() {
    let scope = scope_in("struct Data { rows: Vec<f64>, name: String, #[cfg(a)] n: usize } CALLER").unwrap();
    assert_eq!(scope.structs["Data"], [("rows".to_owned(), Ty::seq(SeqKind::Vec, Ty::FLOAT))]);
}
