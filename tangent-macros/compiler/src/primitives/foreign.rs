//! The free functions of other crates that have a stand-in. `foreign.txt` lists them.

use super::spellings::Spelling;
use crate::syntax::tokens::is_among;
use std::sync::LazyLock;

pub struct Foreign {
    /// Its first parameter is the function, as the caller names it.
    pub spelling: Spelling,
    /// The types of its parameters and of its result, if it takes only numbers. The result's is empty for a tuple.
    pub primitives: Option<(Vec<&'static str>, &'static str)>,
    /// It needs the runtime's special functions.
    pub is_special: bool,
}

/// `float` is `None` for a function that takes other values.
fn foreign(
    owner: &str,
    name: &str,
    parameters: &str,
    stand_in: &str,
    float: Option<&'static str>,
) -> Foreign {
    let names: Vec<&str> = parameters.split(", ").collect();
    let type_of = |name: &str| if name == "n" { "i32" } else { float.unwrap_or_default() };
    let typed: String = names
        .iter()
        .filter(|_| float.is_some())
        .map(|it| format!("let {it}: {} = {it};", type_of(it)))
        .collect();
    let declared: String = names.iter().map(|it| format!(", {it}: T")).collect();
    let expanded = stand_in.replace("special::", "tangent::__special::");
    let text = format!(
        "fn f(function: Constant{declared}) {{ {typed} let value = tangent::constant(function({parameters})); tangent::__private::standing_in(value, {expanded}) }}"
    );
    Foreign {
        spelling: Spelling {
            owner: owner.to_owned(),
            name: name.to_owned(),
            arity: names.len() + 1,
            gives_items: false,
            text,
        },
        primitives: float.map(|float| {
            (
                names.iter().map(|it| type_of(it)).collect(),
                if stand_in.starts_with("((") { "" } else { float },
            )
        }),
        is_special: expanded != stand_in,
    }
}

static FOREIGN: LazyLock<Vec<Foreign>> = LazyLock::new(|| {
    let (mut all, mut owner) = (Vec::new(), "");
    for line in include_str!("foreign.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let Some((head, stand_in)) = line.split_once(") = ") else {
            owner = line.trim_matches(['[', ']']);
            continue;
        };
        let (names, parameters) = head.split_once('(').unwrap_or_default();
        for name in names.split(' ') {
            let float = ["libm", "statrs"].contains(&owner).then_some("f64");
            all.push(foreign(owner, name, parameters, stand_in, float));
            let narrow = name.strip_suffix("_r").map_or(format!("{name}f"), |stem| format!("{stem}f_r"));
            all.extend((owner == "libm").then(|| foreign(owner, &narrow, parameters, stand_in, Some("f32"))));
        }
    }
    all
});

/// By its full path.
pub fn find(path: &[String]) -> Option<&'static Foreign> {
    let [root, .., name] = path else { return None };
    is_among(root, "libm nalgebra ndarray statrs").then_some(())?;
    FOREIGN.iter().find(|it| it.spelling.owner == *root && it.spelling.name == *name)
}

/// Whether a glob of this module of a library brings a function of `foreign.txt`, or a type of vectors.
pub fn is_in_glob(module: &[String], name: &str, is_type: bool) -> bool {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_function = || !is_type && find(&[module[0].clone(), name.to_owned()]).is_some();
    match &module.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["libm"] => is_function(),
        ["nalgebra"] => {
            is_function() || is_type && is_among(stem, "DMatrix DVector Matrix SMatrix SVector Vector")
        }
        ["ndarray"] | ["ndarray", "prelude"] => is_function() || is_type && stem == "Array",
        ["glam"] => is_type && stem != name && is_among(stem, "DVec Vec"),
        ["statrs", "function", module] => {
            is_function() && (name.contains(module) || *module == "logistic" && name == "logit")
        }
        _ => false,
    }
}
