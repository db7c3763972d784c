kernel void scale(global float *values, float factor) {
  uint id = __builtin_r600_read_tidig_x();
  values[id] = values[id] * factor + id;
}
