// An even split of a product. Its steps are the non-zeros and the rows' ends,
// merged in order, and every tile has the same number of them.
#pragma once
#include "csr.cuh"

// Small blocks, so that few warps wait at any one barrier.
constexpr int THREADS = 64;
constexpr int WARPS = THREADS / WARP;

// The products that a thread adds up.
constexpr int ITEMS = 11;
static_assert(ITEMS % 2 == 1, "an odd stride has no bank conflicts");
static_assert(ITEMS <= 32, "a word has a bit for each");

// A tile's loads start at a multiple of 32, so some slots hold nothing.
constexpr int SLOTS = THREADS * ITEMS;
constexpr int STEPS = SLOTS - WARP;

// ANCHOR: step_of
// The steps before a row are the non-zeros and ends of all earlier rows.
__device__ inline unsigned first_step_of(const Csr& a, int row) {
    return unsigned(a.offsets[row]) + row;
}
// ANCHOR_END: step_of
