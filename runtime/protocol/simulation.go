package protocol

// SimulatorOptions shape the simulated GPU.
type SimulatorOptions struct {
	// WarpLanes is 32 or 64. If it is 0, warps have 32 lanes.
	WarpLanes int `json:"warpLanes,omitempty"`
	// BalloonBytes is device memory that something else holds.
	BalloonBytes int64 `json:"balloonBytes,omitempty"`
}

// Simulation is the report of the simulated GPU.
type Simulation struct {
	// PagesMigrated counts the moves of managed pages between host and device, evictions included.
	PagesMigrated int64 `json:"pagesMigrated,omitempty"`
}
