use libm::*;
use tangent::special;

crate::covered! {
    /// Elementary
    fn elementary(x: 3) {
        let (a, b, p) = (x[0], x[1], 0.5 * x[2]);
        sin(a) * cos(b) + tan(p) * asin(p) + acos(p) * atan(b) + atan2(a, b) * sincos(b).1 + sinh(a) * cosh(b) + tanh(a) * asinh(b) + acosh(1.0 + a) * atanh(p)
            + exp(a) * exp2(b) + exp10(p) * expm1(b) + log(a) * log2(p) + log10(a) * log1p(p) + pow(a, b) * sqrt(a) + cbrt(b) * hypot(a, b) + fma(a, b, p)
    }

    /// Parts and rounding
    fn parts(x: 3) {
        let (a, b) = (7.0 * x[0], x[1]);
        fabs(b) * copysign(a, b) + fmax(a, b) * fmin(a, b) + fmaximum(a, b) * fminimum(a, b) + fmaximum_num(a, b) * fminimum_num(a, b) + fdim(a, b) * fmod(a, b)
            + remainder(a, b) * remquo(a, b).0 + modf(a).0 * frexp(a).0 + ldexp(b, 3) * scalbn(a, -2) + nextafter(a, b) * f64::from(ilogb(a))
            + b * (floor(a) + ceil(a) + trunc(a) + round(a) + rint(a) + roundeven(a))
    }

    /// Special
    fn transcendental(x: 3) {
        let (a, b) = (3.0 * x[0], x[1]);
        erf(b) * erfc(b) + tgamma(a) * lgamma(b) + lgamma_r(a).0 + j0(a) * j1(b) + jn(3, a) * y0(a) + y1(a) * yn(2, a)
    }

    fn own_functions(x: 4) {
        let (a, b, p) = (3.0 * x[0], 2.0 * x[2], 0.5 * x[3]);
        special::ln_normal_cdf(x[1]) * special::ln_normal_cdf(-4.0 * a) + special::ln_normal_cdf(a) + special::gamma_p(a, b) * special::gamma_q(b, 3.0 * a)
            + special::beta_i(a, b, p) * special::beta_i(a, b, 1.0 - 0.1 * p) + special::bessel_j(2, a) * special::bessel_y(1, b) + special::bessel_i(1, x[1]) * special::bessel_k(0, p)
    }
}
