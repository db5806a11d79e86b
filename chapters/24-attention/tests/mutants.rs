//! `--check` reaches every line of the winner, and notices a planted bug.
#![cfg(target_os = "linux")]

use lab::testing::{Mutant, assert_mutants_caught, assert_reaches_every_line};

#[test]
fn every_line_of_the_winner_is_reached() {
    assert_reaches_every_line(&[
        "decode_128",
        "decode_64",
        "decode_paged_128",
        "decode_paged_64",
        "decode_split_128",
        "decode_split_64",
        "decode_plain",
    ]);
}

#[test]
fn a_missing_barrier_or_fence_is_caught() {
    assert_mutants_caught(&[
        Mutant {
            file: "attend_separate.cu",
            only: "attend",
            edit: ("= sum;\n    __syncthreads();", "= sum;"),
            words: "a `__syncthreads()`",
        },
        Mutant {
            file: "attend_plain.cu",
            only: "attend",
            edit: ("__syncthreads();", ""),
            words: "a `__syncthreads()`",
        },
        Mutant {
            file: "attend_plain.cu",
            only: "attend",
            edit: ("__syncwarp();\n    __threadfence();", "__threadfence();"),
            words: "an order between the blocks",
        },
        Mutant {
            file: "attend_plain.cu",
            only: "attend",
            edit: ("__syncwarp();\n    __threadfence();", "__syncwarp();"),
            words: "an order between the blocks",
        },
        Mutant {
            file: "attend_plain.cu",
            only: "attend",
            edit: ("__threadfence();\n    __syncwarp();", "__threadfence();"),
            words: "an order between the blocks",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("= 0;\n    __syncwarp();", "= 0;"),
            words: "an order between the blocks",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("__syncwarp();\n    return __shfl", "return __shfl"),
            words: "an order between the blocks",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("s.heads);\n        __syncthreads();", "s.heads);"),
            words: "a `__syncthreads()`",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("if (more) __syncthreads();", ""),
            words: "a `__syncthreads()`",
        },
    ]);
}

#[test]
fn a_weakened_order_or_scope_is_caught() {
    assert_mutants_caught(&[
        Mutant {
            file: "attend_plain.cu",
            only: "attend",
            edit: (
                "__threadfence();\n    __syncwarp();",
                "__threadfence_block(); __syncwarp();",
            ),
            words: "an order between the blocks",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("acq_rel.gpu", "acq_rel.cta"),
            words: "a scope that takes in both",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("acq_rel.gpu", "release.gpu"),
            words: "an order between the blocks",
        },
    ]);
}

#[test]
fn a_wrong_bound_or_an_unset_value_is_caught() {
    assert_mutants_caught(&[
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("row >= count", "row > count"),
            words: "past the end",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("lane() / 4, count)", "lane() / 4, count + 1)"),
            words: "NaN",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("token < count", "token <= count"),
            words: "should be",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("!is_paged || token >= s.to", "!is_paged"),
            words: "past the end",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("\"r\"(count - 1)", "\"r\"(count)"),
            words: "never written",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("sum[2] = {}", "sum[2]"),
            words: "never set",
        },
    ]);
}

#[test]
fn a_mistake_in_sharing_out_the_chunks_is_caught() {
    assert_mutants_caught(&[
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("max(1u, (length", "max(0u, (length"),
            words: "never written",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("int(from * CHUNK)", "0"),
            words: "should be",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("(start + each - 1) / length", "(start + each) / length"),
            words: "never written",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("s.step = gridDim.x * CHUNK", "s.step = CHUNK"),
            words: "should be",
        },
        Mutant {
            file: "decode.cu",
            only: "paged",
            edit: ("+ splits - 1", "+ gridDim.x - 1"),
            words: "never written",
        },
    ]);
}
