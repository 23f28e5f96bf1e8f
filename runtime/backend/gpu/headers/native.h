// View is how a hand-written kernel is given a View of par. Nothing checks an index.
template <class T, int Rank> struct View {
	T *data;
	long extents[6], strides[6];

	__device__ long extent(int d) const { return d < Rank ? extents[d] : 1; }
	__device__ long stride(int d) const { return strides[d]; }
	__device__ long size() const {
		long size = 1;
		for (int d = 0; d < Rank; d++) size *= extents[d];
		return size;
	}
	template <class... Index> __device__ T &operator()(Index... index) const {
		static_assert(sizeof...(index) == Rank, "a View takes one index for each of its dimensions");
		long offset = 0;
		int d = 0;
		((offset += index * strides[d++]), ...);
		return data[offset];
	}
};
template <class T> using View0 = View<T, 0>;
template <class T> using View1 = View<T, 1>;
template <class T> using View2 = View<T, 2>;
template <class T> using View3 = View<T, 3>;
template <class T> using View4 = View<T, 4>;
template <class T> using View5 = View<T, 5>;
template <class T> using View6 = View<T, 6>;

// The driver would write its text where the learner could not see it.
#define printf(...) static_assert(false, "a hand-written kernel cannot print; store the values in a View, and print them from Go")
