//! Draws observations and a curve through them, as SVG.

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 400.0;
const MARGIN: f64 = 56.0;
const SAMPLES: u32 = 200;

/// An axis from 0 to a round number.
struct Axis {
    step: f64,
    ticks: u32,
}

impl Axis {
    /// Expects a value above 0.
    fn covering(values: &[f64]) -> Axis {
        let largest = values.iter().copied().fold(0.0, f64::max);
        let unit = 10_f64.powf((largest / 8.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|step| largest / step <= 8.0);
        let step = step.unwrap_or(10.0 * unit);
        Axis { step, ticks: (largest / step).ceil() as u32 }
    }

    fn end(&self) -> f64 {
        self.step * f64::from(self.ticks)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.ticks).map(|tick| self.step * f64::from(tick))
    }
}

pub fn svg(title: &str, xs: &[f64], ys: &[f64], curve: impl Fn(f64) -> f64) -> String {
    let (across, up) = (Axis::covering(xs), Axis::covering(ys));
    let left = |x: f64| MARGIN + x / across.end() * (WIDTH - 2.0 * MARGIN);
    let top = |y: f64| HEIGHT - MARGIN - y / up.end() * (HEIGHT - 2.0 * MARGIN);
    let label =
        |x: f64, y: f64, text: &dyn std::fmt::Display| format!("<text x='{x:.1}' y='{y:.1}'>{text}</text>");

    let mut parts = vec![
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' font-family='sans-serif'"
        ),
        "font-size='13' text-anchor='middle'><rect width='100%' height='100%' fill='white'/>".to_owned(),
        label(WIDTH / 2.0, MARGIN / 2.0, &title),
    ];
    parts.extend(across.ticks().map(|x| label(left(x), top(0.0) + 20.0, &x)));
    for y in up.ticks() {
        parts.push(label(MARGIN / 2.0, top(y) + 4.0, &y));
        parts.push(format!("<path d='M{MARGIN} {:.1} H{}' stroke='#ddd'/>", top(y), WIDTH - MARGIN));
    }
    let samples = (0..=SAMPLES).map(|at| across.end() * f64::from(at) / f64::from(SAMPLES));
    let points: Vec<String> = samples.map(|x| format!("{:.1},{:.1}", left(x), top(curve(x)))).collect();
    parts.push(format!(
        "<polyline points='{}' fill='none' stroke='#1f6fb2' stroke-width='2'/>",
        points.join(" ")
    ));
    parts.extend(
        xs.iter().zip(ys).map(|(&x, &y)| format!("<circle cx='{:.1}' cy='{:.1}' r='4'/>", left(x), top(y))),
    );
    parts.join("\n") + "\n</svg>\n"
}

#[test]
fn an_observation_on_the_curve_is_drawn_on_its_line() {
    let text = svg("", &[0.0, 4.0, 8.0], &[0.0, 16.0, 64.0], |x| x * x);
    assert!(text.contains("<circle cx='320.0' cy='278.2'") && text.contains(" 320.0,278.2 "), "{text}");
}
