// One step of attention for any batch: each block takes its share a segment at
// a time, and the last to finish an item merges it.
#pragma once

#include "shares.cuh"

__device__ inline unsigned block_rank() {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// Like Rust's Ordering::AcqRel, this atomic is its own fence. It covers the
// other lanes by way of the two __syncwarps.
__device__ inline bool is_last_of(int count, unsigned* tickets) {
    int ticket = 0;
    __syncwarp();
    if (lane() == 0) {
        asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(ticket)
                     : "l"(tickets), "r"(count - 1)
                     : "memory");
    }
    __syncwarp();
    return __shfl_sync(ALL_LANES, ticket, 0) == count - 1;
}

// Where a block leaves this warp's head, if it shares an item. It shares only
// its first and its last, so two partials for each block are enough.
__device__ inline Partial* partial_of(const Decode& d, Segment s,
                                      unsigned block) {
    unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
    unsigned is_continued = block != s.first_block;
    return d.partials + ((2 * warp() + is_continued) * blocks + block);
}

__device__ inline unsigned* ticket_of(const Decode& d, Segment s) {
    return &d.tickets[s.first_block * HEADS + warp()];
}

__device__ inline bf16* out_of(const Decode& d, Segment s) {
    return d.out + size_t(s.first_head + warp()) * d.head_size;
}

// Asks L2 for most of what `finish` may write, without waiting for it.
__device__ inline void prefetch_finish(const Decode& d, Segment s) {
    constexpr int LINE = 128, LINES = (PARTIAL_BYTES + LINE - 1) / LINE;
    const void* line = (char*)partial_of(d, s, block_rank()) + LINE * lane();
    if (lane() == LINES) line = ticket_of(d, s);
    if (lane() == LINES + 1) line = out_of(d, s);
    if (warp() < s.heads && lane() < LINES + 2)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}

// A warp's result for one head.
template <int AT_ONCE>
__device__ void finish(const Decode& d, Segment s, Running r) {
    unsigned first = s.first_block, others = s.last_block - first;
    if (others > 0) {
        store(*partial_of(d, s, block_rank()), r);
        if (!is_last_of(1 + others, ticket_of(d, s))) return;
        r = merge_all<AT_ONCE>(partial_of(d, s, first + 1), others,
                               load(*partial_of(d, s, first)));
    }
    float4 v = (r.sum == 0 ? 0 : 1 / r.sum) * r.acc;
    float each[] = {v.x, v.y, v.z, v.w};
    bf16* out = out_of(d, s);
    for (int i = 0; i < 4; i++)
        if (4 * lane() + i < d.head_size) out[4 * lane() + i] = each[i];
}

// ANCHOR: decode
// An Attention can `start` to load a segment, `run` through it, and `store`
// what its warp found for each head.
template <class Attention, class Sharing, int AT_ONCE>
__device__ void decode(const Decode& d) {
    __shared__ Partial by_warp[HEADS][WARPS];
    Sharing share(d);
    if (!share.has_more()) return;
    Attention attention;
    Segment next = share.next();
    attention.start(d, next);
    for (bool more = true; more;) {
        Segment s = next;
        prefetch_finish(d, s);
        auto found = attention.run(d, s);
        // Memory is kept busy with the next segment while this one is merged.
        more = share.has_more();
        if (more) attention.start(d, next = share.next());
        store(by_warp, found, s.heads);
        __syncthreads();
        Running r;
        if (warp() < s.heads) r = merge_all<WARPS>(by_warp[warp()], WARPS);
        if (more) __syncthreads();
        if (warp() < s.heads) finish<AT_ONCE>(d, s, r);
    }
}
// ANCHOR_END: decode
