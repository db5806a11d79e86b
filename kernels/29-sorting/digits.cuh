// What a radix sort sees of a key.
#pragma once
#include "../common/warp_reduce.cuh"

constexpr int RADIX_BITS = 8;
constexpr int RADIX = 256;
constexpr int PASSES = 32 / RADIX_BITS;
static_assert(RADIX == 1 << RADIX_BITS, "a digit's values");
static_assert(RADIX_BITS == 8, "a digit is a byte");

// Pass 0 has the least significant digit.
__device__ inline unsigned digit_of(unsigned key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// The same in other words, or the compiler would keep each item's digit in a
// register from the first use to the second.
__device__ inline unsigned digit_again(unsigned key, int pass) {
    return __byte_perm(key, 0, 0x5550 + pass);
}

// ANCHOR: flip
// Which bits to invert, so that keys are in order as unsigned numbers.
struct Flip {
    unsigned if_top_clear, if_top_set;

    __device__ unsigned operator()(unsigned key) const {
        return key ^ (int(key) < 0 ? if_top_set : if_top_clear);
    }

    __device__ bool does_nothing() const {
        return (if_top_clear | if_top_set) == 0;
    }
};
// ANCHOR_END: flip

// ANCHOR: lanes_alike
// The lanes that agree with this one in a bit: a ballot, inverted if the bit is
// clear. As -x - 1, the inversion runs on the multiplier, which is idle.
__device__ inline unsigned lanes_alike(unsigned bit) {
    // The grid has one row. A constant -1 would be compiled to an addition.
    unsigned lanes, minus_one = 0 - gridDim.y;
    asm volatile(
        "{ .reg .pred set;\n"
        "  setp.ne.u32 set, %1, 0;\n"
        "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
        "  @!set mad.lo.s32 %0, %0, %2, %2; }"
        : "=r"(lanes)
        : "r"(bit), "r"(minus_one));
    return lanes;
}
// ANCHOR_END: lanes_alike

// In one instruction, which ptxas does not find for itself here.
__device__ inline unsigned all_of(unsigned a, unsigned b, unsigned c) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

// ANCHOR: matches
// The lanes whose digit equals this lane's: one ballot for each bit.
__device__ inline unsigned matches_of(unsigned digit) {
    unsigned matches = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < RADIX_BITS; bit += 2) {
        unsigned low = lanes_alike(digit & 1 << bit);
        matches = all_of(matches, low, lanes_alike(digit & 2 << bit));
    }
    return matches;
}
// ANCHOR_END: matches
