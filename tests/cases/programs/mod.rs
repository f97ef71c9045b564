//! Realistic models, in the styles that people write.

mod asian_option_monte_carlo;
mod bond_curve_bootstrap;
mod building_thermal;
mod cubic_spline_fit;
mod expression_tree;
mod gp_marginal_likelihood;
mod hierarchical_log_density;
mod hmm_forward;
mod mlp_classifier;
mod nbody_leapfrog;
mod peng_robinson_fugacity;
mod sdf_ray_march;
mod seir_rk4;
mod truss_compliance;

cases! {
    asian_option_monte_carlo,
    bond_curve_bootstrap,
    building_thermal,
    cubic_spline_fit,
    expression_tree,
    gp_marginal_likelihood,
    hierarchical_log_density,
    hmm_forward,
    mlp_classifier,
    nbody_leapfrog,
    peng_robinson_fugacity,
    sdf_ray_march,
    seir_rk4,
    truss_compliance,
}
