/* A program that uses every public name. It needs only the installed headers and libc, so it also
 * tries the library on the platforms where the tests cannot be built. */
#ifndef ALL_NAMES_H
#define ALL_NAMES_H

#include <arm_compute/ac.h>

#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define EXPECT_OK(call)   EXPECT((call) == AC_OK)

/* Whether an array starts with these values. */
#define HOLDS(type, array, ...)                                                                    \
    same_bytes(array, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

bool same_bytes(const void *a, const void *b, size_t size);

/* Ends the program unless `condition` holds. */
void expect(bool condition, const char *text, const char *file, int line);

/* A dense f32 tensor of shape [2, 3] that holds 0 to 5. */
extern const float matrix[6];
ac_tensor_info matrix_info(void);

void use_core(void);
void use_windows(void);
void use_operators(void);
void use_graph(void);
void use_builder(void);
void use_adapters(void);
void use_helpers(void);
void use_conversions(void);
void use_arithmetic(void);
void use_resize(void);
void use_images(void);
void use_rowwise(void);
void use_own_kernels(void);
void use_placement(void);
void use_reductions(void);

#endif
