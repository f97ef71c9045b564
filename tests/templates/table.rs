//! The macros that turn a row of a table into a `Rule` and a test.

/// Each row is `name(arguments) { body } at points;`. It becomes a function `name` that returns the
/// `Rule`, and a test against finite differences at the points. `ROWS` lists them. After the body, `or { .. } { .. }` gives
/// a second spelling, for `f64` and for `f32`.
macro_rules! rules {
    ($($name:ident $arguments:tt { $($body:tt)* } $(or $double:tt $single:tt)? at $($point:expr),+;)*) => {
        $(pub fn $name() -> crate::rule::Rule {
            crate::rule::Rule {
                double: forms!(f64, Double, $arguments { $($body)* } $($double)?),
                single: forms!(f32, Single, $arguments { $($body)* } $($single)?),
            }
        })*

        #[allow(dead_code, reason = "the matrix leaves out the formulas that are built to be singular")]
        pub const ROWS: &[crate::rule::Row] =
            &[$(crate::rule::Row { name: stringify!($name), arity: [$($point),+][0].len(), rule: $name }),*];

        mod matches_differences {
            $(#[test]
            fn $name() {
                $(super::$name().check_against_differences(&$point);)+
            })*
        }
    };
}

/// Each row is `method(receiver, arguments) at points;`, for the method form and the path form.
macro_rules! methods {
    ($($name:ident($receiver:ident $(, $argument:ident)*) at $($point:expr),+;)*) => {
        rules! {$(
            $name($receiver $(, $argument)*) { $receiver.$name($($argument),*) }
            or { f64::$name($receiver $(, $argument)*) } { f32::$name($receiver $(, $argument)*) }
            at $($point),+;
        )*}
    };
}

macro_rules! forms {
    ($float:ident, $hidden:ident, ($($x:ident),+) { $($body:tt)* } $($path:tt)?) => {{
        use crate::rule::{Form, Number, $hidden};
        use tangent::grad;

        #[grad(minimal, order = 3)]
        pub fn direct($($x: $float),+) -> $float { $($body)* }

        #[grad(minimal, optimize = false)]
        pub fn unoptimized($($x: $float),+) -> $float { $($body)* }

        #[grad(minimal, order = 3)]
        pub fn through_field($($x: $hidden),+) -> $float {
            $(let $x = $x.value;)+
            $($body)*
        }

        let mut forms = Vec::new();
        forms.extend([
            form!(direct, $float, $float, ($($x),+), higher),
            form!(unoptimized, $float, $float, ($($x),+)),
            form!(through_field, $float, $hidden, ($($x),+), higher),
        ]);
        forms.extend(path_form!($float, ($($x),+) $($path)?));
        forms
    }};
}

macro_rules! path_form {
    ($float:ident, $arguments:tt) => {
        None
    };
    ($float:ident, ($($x:ident),+) $body:tt) => {{
        #[grad(minimal)]
        pub fn by_path($($x: $float),+) -> $float $body

        Some(form!(by_path, $float, $float, ($($x),+)))
    }};
}

/// Calls an entry point with one argument for each number in each of the lists.
macro_rules! call {
    ($function:path, $parameter:ident, ($($x:ident),+), [$($done:expr),*], $list:expr $(, $rest:expr)*; $($last:expr)?) => {{
        let mut numbers = $list.iter().map(|&number| $parameter::narrow(number));
        call!($function, $parameter, ($($x),+), [$($done,)* $({
            let $x = numbers.next();
            $x.expect("one number for each argument")
        }),+] $(, $rest)*; $($last)?)
    }};
    ($function:path, $parameter:ident, $arguments:tt, [$($done:expr),*]; $($last:expr)?) => {
        $function($($done,)* $($last)?)
    };
}

macro_rules! widened {
    (($($x:ident),+), $gradient:expr) => {{
        #[allow(unused_parens, reason = "one argument's gradient is no tuple")]
        let ($($x),+) = $gradient;
        vec![$($x.widen()),+]
    }};
}

macro_rules! form {
    ($function:ident, $float:ident, $parameter:ident, $x:tt) => {
        Form {
            name: concat!("`", stringify!($function), "` in ", stringify!($float)),
            plain: |point| call!($function, $parameter, $x, [], point;).widen(),
            jvp: |point, direction| {
                let (value, tangent) = call!($function::jvp, $parameter, $x, [], point, direction;);
                (value.widen(), tangent.widen())
            },
            vjp: |point, seed| {
                let (value, gradient) = call!($function::vjp, $parameter, $x, [], point; $float::narrow(seed));
                (value.widen(), widened!($x, gradient))
            },
            split: |point, seed| {
                let (value, tape) = call!($function::forward, $parameter, $x, [], point;);
                (value.widen(), widened!($x, backward!($function, $parameter, $x, tape, point, $float::narrow(seed))))
            },
            higher: None,
        }
    };
    ($function:ident, $float:ident, $parameter:ident, $x:tt, higher) => {
        Form {
            higher: Some(crate::rule::Higher {
                hvp: |[point, u]| widened!($x, call!($function::hvp, $parameter, $x, [], point, u;)),
                third: |[point, u, v]| widened!($x, call!($function::third, $parameter, $x, [], point, u, v;)),
            }),
            ..form!($function, $float, $parameter, $x)
        }
    };
}

/// `forward` has consumed the arguments whose type is not plainly `Copy`.
macro_rules! backward {
    ($function:ident, Double, $x:tt, $tape:ident, $point:ident, $seed:expr) => {
        $function::backward($tape, $seed)
    };
    ($function:ident, Single, $x:tt, $tape:ident, $point:ident, $seed:expr) => {
        $function::backward($tape, $seed)
    };
    ($function:ident, $float:ident, $x:tt, $tape:ident, $point:ident, $seed:expr) => {
        call!($function::backward, $float, $x, [$tape], $point; $seed)
    };
}
