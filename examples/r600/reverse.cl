/* Reverses the values of each work-group, through its local memory. */
kernel void reverse(global int *values, local int *shared) {
  size_t id = get_local_id(0);
  shared[id] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = shared[get_local_size(0) - 1 - id];
}
