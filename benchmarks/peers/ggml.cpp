// ggml, for the one chain on which it leads: SwiGLU. get-peers fetches it only if asked.
#include "peers/formula.h"

#ifdef HAS_GGML

// The kernel behind ggml_swiglu_split(). The library exports it, though no header declares it.
extern "C" void ggml_vec_swiglu_f32(int length, float *out, const float *gate, const float *up);

static Match swiglu(Formula &f)
{
    require(f[0].is(AC_UNARY_SILU) && f.continues_with(1, AC_BINARY_MUL) &&
            f[0].out.type == AC_TYPE_F32 && f[1].in[1].dims == f[0].out.dims);
    return {2,
            {[length = static_cast<int>(f[1].out.count()), out = f[1].out.floats(),
              gate = f[0].in[0].floats(),
              up = f[1].in[1].floats()] { ggml_vec_swiglu_f32(length, out, gate, up); }}};
}

const Rules ggml_rules{swiglu};

#else

const Rules ggml_rules;

#endif
