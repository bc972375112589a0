# Each target runs briefly as a test. To fuzz for longer, run it from bin/ with -max_total_time.
