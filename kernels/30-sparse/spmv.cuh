// y = alpha A x + beta y, in two launches: the tiles, and then the rows that
// lie in several.
#pragma once
#include "../common/dependent.cuh"
#include "segments.cuh"

constexpr int BLOCKS = 20;

struct Spmv {
    Csr a;
    // From `plan_tiles`.
    const int* first_rows;
    const float* x;
    float* y;
    // For each tile, its part of the row that it does not finish.
    float* carries;
    int tiles;
    float alpha, beta;
};

// ANCHOR: span
// What a tile has: the ends of some rows, and the non-zeros from `base + from`
// up to `base + to`. A slot is a non-zero's distance from `base`.
struct Span {
    int first_row, rows, base, from, to;

    __device__ Span(const Spmv& p, unsigned tile) {
        first_row = p.first_rows[tile];
        rows = p.first_rows[tile + 1] - first_row;
        int first = tile * STEPS - first_row;
        from = first % unsigned(WARP), base = first - from;
        to = min(from + STEPS - rows, p.a.nonzeros - base);
    }

    __device__ bool has(int slot) const {
        return from <= slot && slot < to;
    }
};
// ANCHOR_END: span

// Notes the slot after each row, and marks each row's last product.
__device__ inline void find_ends(const Spmv& p, const Span& span, short* bounds,
                                 unsigned* ends) {
    const int* offsets = p.a.offsets + span.first_row + 1;
    auto note = [&](int row, int slot) {
        bounds[row + 1] = slot;
        unsigned last = slot - 1;
        if (slot > span.from) atomicOr(&ends[last / ITEMS], 1 << last % ITEMS);
    };
    if (threadIdx.x == 0) bounds[0] = span.from;
    // Two loads at once are enough for rows of four non-zeros or more.
#pragma unroll 1
    for (int row = threadIdx.x; row < span.rows; row += 2 * THREADS) {
        bool has_second = row + THREADS < span.rows;
        int first = __ldcs(&offsets[row]);
        int second = has_second ? __ldcs(&offsets[row + THREADS]) : 0;
        note(row, first - span.base);
        if (has_second) note(row + THREADS, second - span.base);
    }
}

// ANCHOR: products
__device__ inline void multiply_tile(const Spmv& p, unsigned tile) {
    __shared__ float sums[SLOTS];
    __shared__ short bounds[STEPS + 1];
    __shared__ unsigned ends[THREADS];
    Span span(p, tile);
    ends[threadIdx.x] = 0;
    __syncthreads();

    // The matrix is read once, so it should not push x out of the caches.
    const int* my_columns = p.a.columns + span.base + threadIdx.x;
    const float* my_values = p.a.values + span.base + threadIdx.x;
    int columns[ITEMS];
    float values[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        bool has = span.has(i * THREADS + threadIdx.x);
        columns[i] = has ? __ldcs(&my_columns[i * THREADS]) : -1;
        values[i] = has ? __ldcs(&my_values[i * THREADS]) : 0;
    }
    find_ends(p, span, bounds, ends);
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        float x = columns[i] >= 0 ? __ldg(&p.x[columns[i]]) : 0;
        sums[i * THREADS + threadIdx.x] = values[i] * x;
    }
    __syncthreads();
    // ANCHOR_END: products

    // ANCHOR: sums
    float open = sum_segments(&sums[threadIdx.x * ITEMS], ends[threadIdx.x]);
    if (threadIdx.x == THREADS - 1) p.carries[tile] = open;
    __syncthreads();

    float* y = p.y + span.first_row;
#pragma unroll 1
    for (int row = threadIdx.x; row < span.rows; row += THREADS) {
        int end = bounds[row + 1];
        float sum = end > bounds[row] ? p.alpha * sums[end - 1] : 0;
        y[row] = p.beta == 0 ? sum : sum + p.beta * y[row];
    }
    // ANCHOR_END: sums
}

// ANCHOR: add_carries
// The thread of the tile that ends a row adds what earlier tiles had of it.
__device__ inline void add_carries_of(const Spmv& p) {
    int tile = blockIdx.x * THREADS + threadIdx.x, lane = threadIdx.x % WARP;
    int row = 0, first = tile;
    if (tile < p.tiles && p.first_rows[tile] < p.first_rows[tile + 1]) {
        row = p.first_rows[tile];
        first = first_step_of(p.a, row) / STEPS;
    }
    wait_for_earlier_launch();
    bool is_split = first < tile;
    float y = is_split ? p.y[row] : 0;
    float sum = is_split ? p.carries[tile - 1] : 0;

    // The warp shares the rest of any row that has more than two tiles.
    unsigned waiting = __ballot_sync(ALL_LANES, first < tile - 1);
    for (; waiting; waiting &= waiting - 1) {
        int owner = __ffs(waiting) - 1, end = tile - lane + owner - 1;
        float part = 0;
#pragma unroll 16
        for (int earlier = __shfl_sync(ALL_LANES, first, owner) + lane;
             earlier < end; earlier += WARP)
            part += p.carries[earlier];
        part = warp_sum(part);
        if (lane == owner) sum += part;
    }
    if (is_split) p.y[row] = y + p.alpha * sum;
}
// ANCHOR_END: add_carries
