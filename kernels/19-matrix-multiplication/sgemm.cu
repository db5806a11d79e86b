// The library's products.
#pragma measured least_arch 80
#pragma measured keep_machine_code
#include "sgemm.cuh"

// ANCHOR: tilings
using Large = Tiles<64, 128, DEPTH, 8, 8>;
using Small = Tiles<32, 64, DEPTH, 4, 4>;
using Thin = Tiles<16, 128, DEPTH, 4, 4>;
// ANCHOR_END: tilings
constexpr int THREADS = 128;
static_assert(Large::THREADS == THREADS && Small::THREADS == THREADS &&
                  Thin::THREADS == THREADS,
              "as launched");
// An SM of any supported card has the registers for this many blocks.
constexpr int BLOCKS = 4;

SGEMM(sgemm_64x128, Large, 2, BLOCKS, float4, AsGiven<Large>)
SGEMM(sgemm_32x64, Small, 4, BLOCKS, float4, AsGiven<Small>)
SGEMM(sgemm_16x128, Thin, 4, BLOCKS, float4, AsGiven<Thin>)
SGEMM(sgemm_64x128_unaligned, Large, 2, BLOCKS - 1, float, AsGiven<Large>)
SGEMM(sgemm_32x64_unaligned, Small, 4, BLOCKS, float, AsGiven<Small>)
SGEMM(sgemm_16x128_unaligned, Thin, 4, BLOCKS, float, AsGiven<Thin>)
// For aligned rows, if A has been packed.
SGEMM(sgemm_64x128_packed, Large, 2, BLOCKS, float4,
      PaddedLoader<THREADS, Large::ROWS>)
// For unaligned rows, if both A and B have been packed.
SGEMM(sgemm_64x128_padded, Large, 2, BLOCKS, float,
      PaddedLoader<THREADS, Large::ROWS>, PaddedLoader<THREADS, Large::COLS>)
