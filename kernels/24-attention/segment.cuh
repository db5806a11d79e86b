// The arguments of the library's attention, and a block's piece of them.
#pragma once

#include "running.cuh"

// The host's `Arguments` has the same fields.
struct Decode {
    const bf16* queries; // [sequence][query head][head_size], as is `out`.
    const bf16* keys;    // [page][KV head][page_size][head_size]
    const bf16* values;
    bf16* out;
    const int* lengths; // [sequence]
    const int* table;   // [sequence][pages_each], or null for a page each.
    Partial* partials;  // [HEADS][2][block]
    unsigned* tickets;  // [block][HEADS], zero between launches.
    int sequences, kv_heads, group, head_size;
    int pages, pages_each, page_size;
    float scale;
};

constexpr int WARPS = 8, THREADS = WARPS * WARP;
// The most query heads in an item. A warp finishes each.
constexpr int HEADS = WARPS;
constexpr int CHUNK = 128; // Tokens.

// The part of an item that falls to this block.
struct Segment {
    int sequence, kv_head;
    int first_head, heads;            // Among all the sequences' query heads.
    int from, to;                     // Tokens.
    int step;                         // From one of its chunks to the next.
    unsigned first_block, last_block; // Those that share the item.
};

// A length or a page that is out of range is clamped, and never followed.
__device__ inline int length_of(const Decode& d, int sequence) {
    int room = d.pages_each * d.page_size;
    return d.lengths ? max(0, min(d.lengths[sequence], room)) : room;
}

// ANCHOR: paged_row
// The table's entry for a token. With no table, a sequence has its own page.
__device__ inline int page_of(const Decode& d, Segment s, int token,
                              bool is_paged) {
    if (!is_paged || token >= s.to) return s.sequence;
    return d.table[size_t(s.sequence) * d.pages_each + token / d.page_size];
}

// How many keys come before a token's own, and how many values.
__device__ inline size_t slot_of(const Decode& d, Segment s, int token,
                                 int page, bool is_paged) {
    if (is_paged) page = max(0, min(page, d.pages - 1)), token %= d.page_size;
    size_t head = size_t(page) * d.kv_heads + s.kv_head;
    return head * d.page_size + token;
}
// ANCHOR_END: paged_row
