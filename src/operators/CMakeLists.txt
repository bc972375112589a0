target_sources(
  arm_compute_c
  PRIVATE axes.c
          convert.c
          copy.c
          mean.c
          movement.c
          operator.c
          permute.c
          reshape.c
          slice_dialects.c
          squeeze.c
          strided_slice.c
          unsqueeze.c)
