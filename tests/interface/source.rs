//! `SOURCE` is for people to read.

use tangent::grad;

#[grad]
fn energy(mass: f64, speed: f64) -> f64 {
    let momentum = mass * speed;
    momentum.tanh() * speed
}

#[test]
fn derivatives_are_named_after_the_users_variables() {
    for name in ["d_mass", "d_speed", "d_momentum"] {
        assert!(energy::SOURCE.contains(name), "no `{name}` in:\n{}", energy::SOURCE);
    }
}

#[test]
fn comments_quote_the_source_lines_last_first() {
    let comment = |quoted: &str| {
        let quotes = |line: &&str| line.trim_start().starts_with("//") && line.contains(quoted);
        let found = energy::SOURCE.lines().enumerate().filter(|(_, line)| quotes(line)).last();
        found.unwrap_or_else(|| panic!("no comment quotes `{quoted}` in:\n{}", energy::SOURCE)).0
    };
    assert!(comment("momentum.tanh() * speed") < comment("mass * speed"), "{}", energy::SOURCE);
}

#[test]
fn straight_line_code_needs_no_stack() {
    assert!(!energy::SOURCE.contains(".push("), "{}", energy::SOURCE);
}

#[test]
fn the_stack_is_visible_where_a_loop_needs_it() {
    #[grad]
    fn iterate(mut x: f64, steps: usize) -> f64 {
        for _ in 0..steps {
            x = x.sin();
        }
        x
    }
    assert!(iterate::SOURCE.contains(".push(") && iterate::SOURCE.contains(".pop("), "{}", iterate::SOURCE);
}

#[test]
fn the_optimizer_shortens_it() {
    #[grad(optimize = false)]
    fn plain(mass: f64, speed: f64) -> f64 {
        let momentum = mass * speed;
        momentum.tanh() * speed
    }
    assert!(energy::SOURCE.lines().count() < plain::SOURCE.lines().count(), "{}", plain::SOURCE);
}

#[grad]
fn checked_root(x: f64) -> Result<f64, String> {
    if x < 0.0 {
        return Err("negative".to_owned());
    }
    Ok(x.sqrt())
}

#[grad]
#[allow(clippy::needless_range_loop, reason = "the copy below has this loop")]
fn sum_of_roots(x: &[f64], scale: f64) -> Result<f64, String> {
    let mut total = 0.0;
    for i in 0..x.len() {
        let root: f64 = checked_root(x[i])?;
        total += energy(root, scale);
    }
    Ok(total)
}

/// Defines a function, and its text as `COPY`.
macro_rules! copy {
    ($($function:tt)*) => {
        const COPY: &str = stringify!($($function)*);
        $($function)*
    };
}

/// `tests/packaging` does the same for whole programs, in two builds.
#[test]
#[allow(unused, clippy::all)]
fn a_copy_of_it_compiles_and_gives_the_same_numbers() {
    use tangent::__private as rt;
    copy! {
        fn grad_of_sum_of_roots(
            x: &[f64],
            scale: f64,
            d_x: &mut [f64],
            mut d_result: rt::ResultAdjoint<f64>,
        ) -> (Result<f64, String>, f64) {
            let mut stack = rt::Stack::empty();
            rt::parts!(; as_Ok);
            let value_type = rt::witness();
            let mut total = 0.0;
            for i in 0..x.len() {
                let (value, checked_root_back) = rt::call!(checked_root(x[i]));
                rt::witness!(value_type, value);
                let value = rt::attempt!(value, rt::zero());
                let root: f64 = value;
                let (value, energy_back) = rt::call!(energy(root, scale));
                total += value;
                stack.push((energy_back, checked_root_back));
            }
            let result: Result<f64, String> = Ok(total);
            // Ok(total)
            let d_total = rt::take(d_result.as_Ok());
            // for i in 0..x.len() {
            let mut d_scale = 0.0;
            for i in (0..x.len()).rev() {
                let (energy_back, checked_root_back) = stack.pop();
                // total += energy(root, scale);
                let mut d_root = 0.0;
                rt::back!(energy_back(d_total, &mut d_root, &mut d_scale));
                // let root: f64 = checked_root(x[i])?;
                let mut d_value = value_type.zero();
                rt::accumulate(d_value.as_Ok(), d_root);
                rt::back!(checked_root_back(d_value, &mut d_x[i]));
            }
            (result, d_scale)
        }
    }
    let code = |text: &str| {
        text.lines().filter(|it| !it.trim().starts_with("//")).collect::<String>().replace([' ', ','], "")
    };
    assert_eq!(code(COPY), code(sum_of_roots::SOURCE), "{}", sum_of_roots::SOURCE);

    let (x, mut d_x) = ([4.0, 0.25], [0.0; 2]);
    let (value, d_scale) = grad_of_sum_of_roots(&x, 0.5, &mut d_x, rt::ResultAdjoint::from_ok(1.0));
    let (expected, (by_x, by_scale)) = sum_of_roots::value_and_grad(&x, 0.5).unwrap();
    let found = [value.unwrap(), d_x[0], d_x[1], d_scale];
    crate::support::assert_close("the copy", &found, &[expected, by_x[0], by_x[1], by_scale], 1e-14);
}

#[test]
fn what_only_makes_it_fast_is_left_to_the_code_that_runs() {
    #[grad]
    fn dot(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }
    #[grad]
    fn norm(a: &[f64]) -> f64 {
        dot(a, a).sqrt()
    }
    assert!(dot::EMITTED.contains("_run") && !dot::SOURCE.contains("rt::"), "{}", dot::SOURCE);
    assert!(
        norm::SOURCE.contains("rt::call!(dot(a, a))") && !norm::EMITTED.contains("dot_back"),
        "{}",
        norm::SOURCE
    );
}

#[test]
fn a_statement_of_several_lines_is_quoted_once_and_its_text_stays_text() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let note = "\n// \0b0 {";
        x.iter()
            // A comment of the user's.
            .map(|x| x.sin() * note.len() as f64)
            .product()
    }
    let quotes: Vec<&str> = f::SOURCE.lines().map(str::trim).filter(|it| it.starts_with("//")).collect();
    assert_eq!(quotes, ["// x.iter().map(|x| x.sin() * note.len() as f64).product()"], "{}", f::SOURCE);
    assert!(f::SOURCE.contains(r#""\n// \0b0 {""#), "{}", f::SOURCE);
}

#[test]
fn it_says_when_the_code_that_runs_also_tries_a_shortcut() {
    #[grad]
    fn f(x: f64) -> f64 {
        if x == 0.0 { 0.0 } else { x.sin() }
    }
    assert!(
        f::SOURCE.starts_with("// Where an exact test") && energy::SOURCE.starts_with("fn "),
        "{}",
        f::SOURCE
    );
}

#[test]
fn a_function_that_takes_a_closure_has_it_in_both_modes() {
    #[grad]
    fn twice(step: impl Fn(f64) -> f64, x: f64) -> f64 {
        step(step(x))
    }
    assert_eq!(twice::SOURCE.matches("d_step(").count(), 2, "{}", twice::SOURCE);
    assert!(twice::JVP_SOURCE.contains("d_x"), "{}", twice::JVP_SOURCE);
}
