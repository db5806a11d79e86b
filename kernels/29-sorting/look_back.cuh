// Chapter 18's look-back, for 256 counts at once: thread d follows digit d.
#pragma once
#include <cuda/atomic>

#include "digits.cuh"

// ANCHOR: status
// A status is 0 until its tile posts. Then it is the tile's own count plus 1,
// and at last the count up to the tile's end, with this bit set.
constexpr unsigned IS_PREFIX = 0x80000000;

using Status = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
constexpr auto RELAXED = cuda::memory_order_relaxed;
// ANCHOR_END: status

// The earlier tiles that a thread reads at once.
constexpr int WINDOW = 4;

// ANCHOR: look_back
// `column` is this digit's status in tile 0, which posts only a prefix.
__device__ inline unsigned look_back(unsigned* column, int tile) {
    auto read = [&](int earlier) {
        return Status(column[max(earlier, 0) * RADIX]).load(RELAXED);
    };
    for (unsigned sum = 0;; tile -= WINDOW) {
        unsigned seen[WINDOW];
#pragma unroll
        for (int i = 0; i < WINDOW; i++) seen[i] = read(tile - 1 - i);
#pragma unroll
        for (int i = 0; i < WINDOW; i++) {
            while (seen[i] == 0) seen[i] = read(tile - 1 - i);
            if (seen[i] & IS_PREFIX) return sum + seen[i] - IS_PREFIX;
            sum += seen[i] - 1;
        }
    }
}
// ANCHOR_END: look_back
