//! Small programs that each aim at one way in which differentiation goes wrong.

mod active_from_third_pass;
mod break_continue_mid_body;
mod callee_overwrites_argument;
mod closure_mutates_capture;
mod conditional_mut_reference;
mod constant_or_varying_slice;
mod dead_nan_values;
mod double_buffer_swap;
mod draws_not_replayed;
mod element_times_itself;
mod enum_state_changes;
mod index_moves_after_use;
mod lazy_adaptor_order;
mod loop_carried_divisor;
mod method_overwrites_self;
mod methods_named_like_builtins;
mod moved_vec_still_needed;
mod names_like_generated;
mod overwritten_operand;
mod powers_at_zero;
mod product_with_zero_factor;
mod push_pop_reuse;
mod quotient_of_huge_values;
mod recursion_reuses_locals;
mod return_from_inner_loop;
mod rotate_three_in_loop;
mod scratch_reset_each_pass;
mod shadowed_names;
mod short_circuit_effects;
mod ties_split_evenly;
mod zero_trip_loops;

cases! {
    active_from_third_pass,
    break_continue_mid_body,
    callee_overwrites_argument,
    closure_mutates_capture,
    conditional_mut_reference,
    constant_or_varying_slice,
    dead_nan_values,
    double_buffer_swap,
    draws_not_replayed,
    element_times_itself,
    enum_state_changes,
    index_moves_after_use,
    lazy_adaptor_order,
    loop_carried_divisor,
    method_overwrites_self,
    methods_named_like_builtins,
    moved_vec_still_needed,
    names_like_generated,
    overwritten_operand,
    powers_at_zero,
    product_with_zero_factor,
    push_pop_reuse,
    quotient_of_huge_values,
    recursion_reuses_locals,
    return_from_inner_loop,
    rotate_three_in_loop,
    scratch_reset_each_pass,
    shadowed_names,
    short_circuit_effects,
    ties_split_evenly,
    zero_trip_loops,
}
