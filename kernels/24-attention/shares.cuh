// Two ways to share a batch evenly among the blocks of one wave.
//
// An item is a sequence with some query heads that share a KV head. The blocks
// work out their shares from lengths in device memory, so a captured graph goes
// on working as the sequences grow.
#pragma once

#include "segment.cuh"

// Even an empty sequence has a chunk, so that some block writes its zeros.
__device__ inline unsigned chunks_in(int length) {
    return max(1u, (length + CHUNK - 1u) / CHUNK);
}

__device__ inline unsigned chunks_of(const Decode& d, int sequence) {
    return sequence < d.sequences ? chunks_in(length_of(d, sequence)) : 0;
}

// Where a sequence's items start, counted in chunks.
struct Cursor {
    int sequence;
    unsigned start;
};

// Every warp scans the lengths for itself, which saves a barrier.
__device__ inline Cursor find(const Decode& d, unsigned items, unsigned chunk) {
    if (chunk < items * chunks_of(d, 0)) return {0, 0};
    for (Cursor at = {0, 0};; at.sequence += WARP) {
        unsigned end = items * chunks_of(d, at.sequence + lane());
        for (int distance = 1; distance < WARP; distance *= 2) {
            unsigned earlier = __shfl_up_sync(ALL_LANES, end, distance);
            if (lane() >= distance) end += earlier;
        }
        int passed = __popc(__ballot_sync(ALL_LANES, at.start + end <= chunk));
        if (passed > 0) at.start += __shfl_sync(ALL_LANES, end, passed - 1);
        if (passed < WARP) return {at.sequence + passed, at.start};
    }
}

__device__ inline unsigned count_chunks(const Decode& d) {
    unsigned sum = 0;
#pragma unroll 4
    for (int i = lane(); i < d.sequences; i += WARP) sum += chunks_of(d, i);
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    return sum;
}

// All the items' chunks are laid end to end, and cut into equal runs: Stream-K.
// ANCHOR: stream_k
// This block's run of chunks, which it cuts into segments.
struct Share {
    const Decode& d;
    unsigned items; // In each sequence.
    unsigned length, at, end;
    Cursor cursor;

    __device__ Share(const Decode& d) : d(d) {
        items = d.kv_heads * ((d.group + HEADS - 1u) / HEADS);
        unsigned chunks = items * count_chunks(d);
        length = (chunks + gridDim.x - 1) / gridDim.x;
        at = blockIdx.x * length, end = min(at + length, chunks);
        if (at < end) cursor = find(d, items, at);
    }
    // ANCHOR_END: stream_k

    __device__ bool has_more() {
        return at < end;
    }

    __device__ Segment next() {
        int sequence = cursor.sequence;
        unsigned each = chunks_of(d, sequence);
        unsigned item = (at - cursor.start) / each;
        unsigned start = cursor.start + item * each, from = at - start;
        at = min(end, start + each);
        if (item == items - 1) cursor = {sequence + 1, at};

        int kv_head = item % d.kv_heads, head = item / d.kv_heads * HEADS;
        return {sequence,
                kv_head,
                (sequence * d.kv_heads + kv_head) * d.group + head,
                min(HEADS, d.group - head),
                int(from * CHUNK),
                min(int(at - start) * CHUNK, length_of(d, sequence)),
                CHUNK,
                start / length,
                (start + each - 1) / length};
    }
};

// ANCHOR: split
// A share of one segment, for when all the items are equally long. As in the
// rungs, the grid's x is a split, its y a KV head and its z a sequence.
struct Split {
    Segment s;
    bool is_left;

    __device__ Split(const Decode& d) {
        unsigned item = blockIdx.z * gridDim.y + blockIdx.y;
        s.sequence = blockIdx.z, s.kv_head = blockIdx.y;
        s.first_head = item * d.group, s.heads = d.group;
        s.from = blockIdx.x * CHUNK, s.to = length_of(d, s.sequence);
        s.step = gridDim.x * CHUNK;
        unsigned splits = min(gridDim.x, chunks_in(s.to));
        s.first_block = item * gridDim.x;
        s.last_block = s.first_block + splits - 1;
        is_left = blockIdx.x < splits;
    }

    __device__ bool has_more() {
        return is_left;
    }

    __device__ Segment next() {
        is_left = false;
        return s;
    }
};
// ANCHOR_END: split
