// The library's C functions. The book's appendix "The library" describes them.
//
// Each takes a GPU's number and a stream of its primary context, and returns a
// status once its kernels are queued. Arrays are on that GPU, and no output may
// overlap another argument.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MEASURED_SUCCESS = 0,
    MEASURED_BAD_ARGUMENT = 1,
    MEASURED_OUT_OF_MEMORY = 2,
    MEASURED_FAILURE = 3,
};

// A cudaStream_t or a CUstream.
typedef struct CUstream_st* measured_stream;

// Why this thread's last call failed.
const char* measured_last_error(void);

// Fails if the build left out a kernel. It needs no GPU.
int32_t measured_check_build(void);

int32_t measured_sum(size_t device, measured_stream stream, const float* x,
                     float* total, size_t n);

int32_t measured_scan(size_t device, measured_stream stream, const float* x,
                      float* out, size_t n);

int32_t measured_transpose(size_t device, measured_stream stream,
                           const float* x, float* out, size_t rows,
                           size_t cols);

int32_t measured_softmax(size_t device, measured_stream stream, const float* x,
                         float* out, size_t rows, size_t cols);

int32_t measured_sgemm(size_t device, measured_stream stream, const float* a,
                       const float* b, float* c, size_t m, size_t n, size_t k,
                       float alpha, float beta);

// In bf16.
int32_t measured_gemm(size_t device, measured_stream stream, const void* a,
                      const void* b, void* c, size_t m, size_t n, size_t k);

// In bf16. `lengths` may be null. With a null `table` and one page each, a
// sequence has the page of its own number.
int32_t measured_decode(size_t device, measured_stream stream,
                        const void* queries, const void* keys,
                        const void* values, const int32_t* lengths,
                        const int32_t* table, void* out, size_t sequences,
                        size_t query_heads, size_t kv_heads, size_t head_size,
                        size_t pages, size_t page_size, size_t pages_each,
                        float scale);

// `element_bytes` is 2 for bf16, 4 for float or 8 for double.
int32_t measured_swiglu(size_t device, measured_stream stream, const void* gate,
                        const void* up, void* out, size_t n,
                        size_t element_bytes);

int32_t measured_swiglu_backward(size_t device, measured_stream stream,
                                 const void* grad, const void* gate,
                                 const void* up, void* grad_gate, void* grad_up,
                                 size_t n, size_t element_bytes);

// In bf16. Queries and results are [sequence][token][head][head_size]. Keys and
// values are [sequence][KV head][room][head_size], and only `context` of the
// `room` are read. If `is_causal`, the queries are the context's last tokens.
int32_t measured_prefill(size_t device, measured_stream stream,
                         const void* queries, const void* keys,
                         const void* values, void* out, size_t sequences,
                         size_t tokens, size_t query_heads, size_t kv_heads,
                         size_t head_size, size_t context, size_t room,
                         float scale, bool is_causal);

// From bf16 to e4m3, with one scale.
int32_t measured_quantize_fp8(size_t device, measured_stream stream,
                              const void* x, void* values, float* scale,
                              size_t n);

// From e4m3 to bf16. A is M×K and B is N×K, and each has one scale.
int32_t measured_gemm_fp8(size_t device, measured_stream stream, const void* a,
                          const float* a_scale, const void* b,
                          const float* b_scale, void* c, size_t m, size_t n,
                          size_t k, bool use_fast_accum);

// The words that N×K weights take in 4 bits, or 0 for a shape that is refused,
// as when K is not a multiple of 128. It needs no GPU.
size_t measured_int4_words(size_t n, size_t k);

// From bf16. `packed` has `words`, which must be measured_int4_words(n, k).
int32_t measured_quantize_int4(size_t device, measured_stream stream,
                               const void* weights, uint32_t* packed,
                               size_t words, size_t n, size_t k);

// `x` is M×K and `out` is M×N, in bf16.
int32_t measured_gemm_int4(size_t device, measured_stream stream, const void* x,
                           const uint32_t* packed, void* out, size_t words,
                           size_t m, size_t n, size_t k);

// This is in host memory, and is read only during a call. Its arrays are on the
// GPU, each at a multiple of 16 bytes, and all but `rotations` are in bf16.
typedef struct {
    const void* embedding;      // [vocabulary][width]
    const void* attention_norm; // [layer][width]
    const void* qkv;            // [layer][Q, K and V heads][head_size][width]
    const void* out;            // [layer][width][query_heads × head_size]
    const void* mlp_norm;       // [layer][width]
    const void* gate_up;        // [layer][gate, up][mlp_width][width]
    const void* down;           // [layer][width][mlp_width]
    const void* final_norm;     // [width]
    const void* head;           // [vocabulary][width]
    const float* rotations;     // [room][head_size / 2][cosine, sine]
    size_t layers;
    size_t width;
    size_t mlp_width;
    size_t query_heads;
    size_t kv_heads;
    size_t head_size;
    size_t vocabulary;
    size_t room;
    float epsilon;
} measured_llama;

// Adds `token` at `position` to the cache, and gives the next token's logits.
// Keys and values are [layer][KV head][room][head_size] in bf16, and each
// starts at a multiple of 16 bytes.
int32_t measured_llama_step(size_t device, measured_stream stream,
                            const measured_llama* model, void* keys,
                            void* values, const int32_t* token,
                            const int32_t* position, float* logits);

// Writes a choice to `token`, and adds one to `position`. With a temperature of
// 0, the choice is the first of the highest.
int32_t measured_sample(size_t device, measured_stream stream,
                        const float* logits, int32_t* token, int32_t* position,
                        size_t n, float temperature, uint64_t seed);

enum {
    MEASURED_KEY_U32 = 0,
    MEASURED_KEY_I32 = 1,
    MEASURED_KEY_F32 = 2,
};

// A stable sort of keys of one of those types. A value is any 32 bits, and goes
// where its key does. For keys alone, `values` and `sorted_values` are null.
int32_t measured_sort(size_t device, measured_stream stream, const void* keys,
                      const void* values, void* sorted_keys,
                      void* sorted_values, size_t n, uint32_t key_type,
                      bool is_descending);

typedef struct measured_spmv_plan measured_spmv_plan;

// Checks a CSR matrix, which has `rows + 1` offsets, and on success writes a
// new plan to `*plan`, in host memory. It waits for the stream, so a graph
// cannot capture it. The stream must outlive the plan. Each product reads the
// three arrays, of which only `values` may change.
int32_t measured_plan_spmv(size_t device, measured_stream stream,
                           const int32_t* offsets, const int32_t* columns,
                           const float* values, measured_spmv_plan** plan,
                           size_t rows, size_t cols, size_t nonzeros);

// y = alpha A x + beta y, in any stream of the plan's GPU. If `beta` is 0, `y`
// is not read.
int32_t measured_spmv(size_t device, measured_stream stream,
                      const measured_spmv_plan* plan, const float* x, float* y,
                      float alpha, float beta);

// Waits for `device`, which must be the plan's, so do not call it during a
// capture. No graph that uses the plan may be replayed afterwards. `plan` may
// be null.
int32_t measured_free_spmv_plan(size_t device, measured_stream stream,
                                measured_spmv_plan* plan);

#ifdef __cplusplus
}
#endif
