package sandbox

import "stride/runtime/protocol"

// A card is the GPU that a runner may use. With a space that needs none, it is no GPU.
type card struct {
	space protocol.Space
	// id is the value for CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES: an index or a UUID. If empty it is the first GPU.
	id string
	// contained says that a container hides every other GPU and all private files, so that Landlock may be missing.
	contained bool
}
