// The floats of a row that one thread has in its registers at one time.
#pragma once

#include "../common/access.cuh"
#include "summary.cuh"

// ANCHOR: fragment
constexpr int EACH = 32;
struct Fragment {
    float x[EACH];
};

// The columns that a block covers with one fragment in each thread.
__device__ inline int span() {
    return EACH * blockDim.x;
}
// ANCHOR_END: fragment
constexpr int MAX_THREADS = 1024;
static_assert(EACH % 4 == 0, "a fragment is a whole number of float4s");
static_assert(MAX_THREADS <= WARP * WARP, "one warp merges all the warps");

struct Row {
    const float* in;
    float* out;
    int cols;
};

__device__ inline Row row_at(size_t index, const float* in, float* out,
                             int cols) {
    return {in + index * cols, out + index * cols, cols};
}

// Whether every row of both matrices starts on a multiple of 16 bytes.
__device__ inline bool is_aligned(Row row) {
    return (size_t(row.in) | size_t(row.out) | 4 * size_t(row.cols)) % 16 == 0;
}

// Where they do not, a warp takes EACH runs of 32 floats, starting from this
// column.
__device__ inline int first_single(int start) {
    return start + threadIdx.x / WARP * WARP * EACH + threadIdx.x % WARP;
}

__device__ inline Fragment load_singly(Row row, int start) {
    int first = first_single(start);
    const float* in = row.in + first;
    Fragment fragment;
#pragma unroll
    for (int i = 0; i < EACH; i++)
        fragment.x[i] = i * WARP < row.cols - first ? in[i * WARP] : -INFINITY;
    return fragment;
}

__device__ inline void store_singly(Row row, int start, Fragment fragment,
                                    float scale) {
    int first = first_single(start);
    float* out = row.out + first;
#pragma unroll
    for (int i = 0; i < EACH; i++)
        if (i * WARP < row.cols - first) out[i * WARP] = fragment.x[i] * scale;
}

// ANCHOR: load
// This thread's part of the span that begins at column `start`.
template <class Access = Wide>
__device__ Fragment load(Row row, int start) {
    if (!is_aligned(row)) return load_singly(row, start);
    Fragment fragment;
#pragma unroll
    for (int i = 0; i < EACH; i += 4) {
        int col = start + i * blockDim.x + 4 * threadIdx.x;
        float4 four = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        if (col < row.cols) four = Access::load(&row.in[col]);
        fragment.x[i] = four.x, fragment.x[i + 1] = four.y;
        fragment.x[i + 2] = four.z, fragment.x[i + 3] = four.w;
    }
    return fragment;
}
// ANCHOR_END: load

__device__ inline void store(Row row, int start, Fragment fragment,
                             float scale) {
    if (!is_aligned(row)) return store_singly(row, start, fragment, scale);
#pragma unroll
    for (int i = 0; i < EACH; i += 4) {
        int col = start + i * blockDim.x + 4 * threadIdx.x;
        float4 four = {fragment.x[i] * scale, fragment.x[i + 1] * scale,
                       fragment.x[i + 2] * scale, fragment.x[i + 3] * scale};
        // On long rows, an index in float4s is 1-2% faster than one in floats.
        if (col < row.cols) ((float4*)row.out)[unsigned(col) / 4] = four;
    }
}

// ANCHOR: arithmetic
__device__ inline float largest(Fragment fragment) {
    float max = LOWEST;
    for (float x : fragment.x) max = fmaxf(max, x);
    return max;
}

// Replaces each x with exp(x - max), and returns their sum.
__device__ inline float exponentiate(Fragment& fragment, float max) {
    float sum = 0;
    for (float& x : fragment.x) {
        x = __expf(x - max);
        sum += x;
    }
    return sum;
}
// ANCHOR_END: arithmetic

// ANCHOR: summarise
// Leaves the fragment holding its exponentials, under its own maximum.
__device__ inline Summary summarise(Fragment& fragment) {
    float max = largest(fragment);
    return {max, exponentiate(fragment, max)};
}
// ANCHOR_END: summarise

// ANCHOR: correction
// What turns the exponentials that `summarise` left into probabilities.
__device__ inline float correction(Summary mine, Summary whole) {
    return __expf(mine.max - whole.max) / whole.sum;
}
// ANCHOR_END: correction
