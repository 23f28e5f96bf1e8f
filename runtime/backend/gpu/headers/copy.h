// stride_copy moves count words of a size. Its axes run from the fastest to the slowest, with their steps in bytes.
struct Axis { unsigned long extent, to, from; };
struct Copy { char *to, *from; unsigned long count, size, rank; Axis axes[7]; };

extern "C" __global__ void stride_copy(const Copy copy) {
	for (unsigned long k = blockIdx.x * 256UL + threadIdx.x; k < copy.count; k += gridDim.x * 256UL) {
		char *to = copy.to, *from = copy.from;
		unsigned long rest = k;
#pragma unroll
		for (int d = 0; d < 7; d++) {
			if (d == copy.rank) break;
			unsigned long slower = d + 1 == copy.rank ? 0 : rest / copy.axes[d].extent, index = rest - slower * copy.axes[d].extent;
			to += index * copy.axes[d].to, from += index * copy.axes[d].from, rest = slower;
		}
		if (copy.size == 8) *(long *)to = *(long *)from;
		else if (copy.size == 4) *(int *)to = *(int *)from;
		else *to = *from;
	}
}
