//! The functions from floats to a float, against differences. The crate is of edition 2015.

use report::{Report, differences};

const POINTS: [[f64; 6]; 4] = [
    [0.31, 0.57, 0.83, 0.22, 0.45, 0.68],
    [1.0, 0.5, 1.0, 0.5, 1.0, 0.5],
    [0.0, 0.5, 0.25, 0.0, 1.0, 0.5],
    [0.5; 6],
];

#[::tangent::grad]
fn function(number: usize, x: &[f64]) -> Option<f64> {
    Some(match number {
        0 => ::aberr::sol_aberr(x[0]),
        1 => ::angle::anglr_sepr(x[0], x[1], x[2], x[3]),
        2 => ::angle::limit_to_360(x[0]),
        3 => ::angle::limit_to_two_PI(x[0]),
        4 => ::asteroid::diameter(x[0], x[1]),
        5 => ::asteroid::apparent_diameter(x[0], x[1]),
        6 => ::atmos::refrac_frm_apprnt_alt_15(x[0]),
        7 => ::atmos::refrac_frm_true_alt_15(x[0]),
        8 => ::atmos::refrac_frm_apprnt_alt(x[0]),
        9 => ::atmos::refrac_frm_true_alt(x[0]),
        10 => ::atmos::refrac_by_pressr(x[0]),
        11 => ::atmos::refrac_by_temp(x[0]),
        12 => ::binary_star::mn_ann_motion_of_compan(x[0]),
        13 => ::binary_star::mn_anom_of_compan(x[0], x[1], x[2]),
        14 => ::binary_star::rad_vec(x[0], x[1], x[2]),
        15 => ::binary_star::true_anom(x[0], x[1]),
        16 => ::binary_star::apprnt_coords_angl(x[0], x[1], x[2], x[3]),
        17 => ::binary_star::anglr_sepr(x[0], x[1], x[2], x[3]),
        18 => ::binary_star::ecc_of_apprnt_orb(x[0], x[1], x[2]),
        19 => ::coords::hr_angl_frm_observer_long(x[0], x[1], x[2]),
        20 => ::coords::hr_angl_frm_loc_sidr(x[0], x[1]),
        21 => ::coords::ecl_long_frm_eq(x[0], x[1], x[2]),
        22 => ::coords::ecl_lat_frm_eq(x[0], x[1], x[2]),
        23 => ::coords::asc_frm_ecl(x[0], x[1], x[2]),
        24 => ::coords::dec_frm_ecl(x[0], x[1], x[2]),
        25 => ::coords::az_frm_eq(x[0], x[1], x[2]),
        26 => ::coords::alt_frm_eq(x[0], x[1], x[2]),
        27 => ::coords::hr_angl_frm_hz(x[0], x[1], x[2]),
        28 => ::coords::dec_frm_hz(x[0], x[1], x[2]),
        29 => ::coords::gal_long_frm_eq(x[0], x[1]),
        30 => ::coords::gal_lat_frm_eq(x[0], x[1]),
        31 => ::coords::asc_frm_gal(x[0], x[1]),
        32 => ::coords::dec_frm_gal(x[0], x[1]),
        33 => ::ecliptic::angl_betwn_eclip_and_hz(x[0], x[1], x[2]),
        34 => ::interpol::three_values(x[0], x[1], x[2], x[3]),
        35 => ::interpol::five_values(x[0], x[1], x[2], x[3], x[4], x[5]),
        36 => ::lunar::eq_hz_parllx(x[0]),
        37 => ::lunar::semidiameter(x[0]),
        38 => ::lunar::pos_angl_of_axis_of_rot(x[0], x[1], x[2], x[3], x[4], x[5]),
        39 => ::lunar::mn_ascend_node(x[0]),
        40 => ::lunar::true_ascend_node(x[0]),
        41 => ::lunar::mn_perigee(x[0]),
        42 => ::lunar::illum_frac_frm_ecl_coords(x[0], x[1], x[2], x[3], x[4]),
        43 => ::misc::parllc_angl(x[0], x[1], x[2]),
        44 => ::misc::parllc_angl_on_hz(x[0], x[1]),
        45 => ::orbit::elliptic::true_anom(x[0], x[1]),
        46 => ::orbit::elliptic::rad_vec_frm_ecc_anom(x[0], x[1], x[2]),
        47 => ::orbit::elliptic::rad_vec_frm_true_anom(x[0], x[1], x[2]),
        48 => ::orbit::elliptic::vel(x[0], x[1]),
        49 => ::orbit::elliptic::perih_vel(x[0], x[1]),
        50 => ::orbit::elliptic::aph_vel(x[0], x[1]),
        51 => ::orbit::elliptic::length_ramanujan(x[0], x[1]),
        52 => ::orbit::elliptic::length(x[0], x[1]),
        53 => ::orbit::elliptic::semimaj_axis(x[0], x[1]),
        54 => ::orbit::elliptic::mn_motion(x[0]),
        55 => ::parallax::eq_hz_parallax(x[0]),
        56 => ::planet::earth::rho(x[0]),
        57 => ::planet::earth::rad_of_parll_lat(x[0]),
        58 => ::planet::earth::linear_velocity_at_lat(x[0]),
        59 => ::planet::earth::rad_curv_of_meridian(x[0]),
        60 => ::planet::earth::geograph_geocent_lat_diff(x[0]),
        61 => ::planet::earth::equation_of_time(x[0], x[1], x[2], x[3]),
        62 => ::planet::earth::angl_betwn_diurnal_path_and_hz(x[0], x[1]),
        63 => ::planet::jupiter::eq_semidiameter(x[0]),
        64 => ::planet::jupiter::pol_semidiameter(x[0]),
        65 => ::planet::illum_frac_frm_phase_angl(x[0]),
        66 => ::planet::illum_frac_frm_dist(x[0], x[1], x[2]),
        67 => ::planet::phase_angl(x[0], x[1], x[2]),
        68 => ::planet::saturn::apprnt_mag_muller(x[0], x[1], x[2], x[3]),
        69 => ::planet::saturn::apprnt_mag_84(x[0], x[1], x[2], x[3]),
        70 => ::planet::saturn::pol_semidiameter(x[0], x[1]),
        71 => ::planet::saturn::eq_semidiameter(x[0]),
        72 => ::planet::saturn::ring::inc(x[0]),
        73 => ::planet::saturn::ring::ascend_node(x[0]),
        74 => ::pluto::semdiameter(x[0]),
        75 => ::pluto::apprnt_mag_84(x[0], x[1]),
        76 => ::star::combined_mag(x[0], x[1]),
        77 => ::star::brightness_ratio(x[0], x[1]),
        78 => ::star::mag_diff(x[0]),
        79 => ::star::abs_mag_frm_parallax(x[0], x[1]),
        80 => ::star::abs_mag_frm_dist(x[0], x[1]),
        81 => ::star::angl_between_north_celes_and_eclip_pole(x[0], x[1], x[2]),
        82 => ::sun::semidiameter(x[0]),
        83 => ::time::julian_cent(x[0]),
        84 => ::time::julian_mill(x[0]),
        85 => ::time::julian_ephemeris_day(x[0], x[1]),
        86 => ::time::apprnt_sidr(x[0], x[1], x[2]),
        87 => ::time::mn_sidr(x[0]),
        // At a mean anomaly of 0 its loop starts at the answer, and stops before the derivative has converged.
        88 => ::orbit::elliptic::ecc_anom(0.1 + x[0], 0.5 * x[1], 1e-14),
        _ => return None,
    })
}

/// The probe.
pub fn compare(report: &mut Report) {
    for x in &POINTS {
        for number in (0..).take_while(|&number| function(number, x).is_some()) {
            let expected = differences(&|x| function(number, x).unwrap(), x);
            report.compare(
                &format!("function {}", number),
                x,
                &function::grad(number, x).unwrap(),
                &expected,
                1e-4,
            );
        }
    }
}
