package protocol

// Chart is a set of curves. Every coordinate is finite.
type Chart struct {
	Title  string   `json:"title"`
	XLabel string   `json:"xLabel"`
	YLabel string   `json:"yLabel"`
	LogX   bool     `json:"logX,omitempty"`
	Series []Series `json:"series"`
	// Origin says where the figures came from.
	Origin string `json:"origin"`
}

// Series is one curve of a Chart.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
}

// Point is one measurement.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
