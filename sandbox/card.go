package sandbox

import "stride/runtime/protocol"

// A card is the GPU that a runner may use. With a space that needs none, it is no GPU.
type card struct {
	space protocol.Space
	// id is an entry of CUDA_VISIBLE_DEVICES or its AMD counterpart: an index or a UUID. If empty it is the first GPU.
	id string
}
