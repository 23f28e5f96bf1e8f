package protocol

// Chart is a set of curves. Every coordinate is finite.
type Chart struct {
	Title  string `json:"title"`
	XLabel string `json:"xLabel"`
	YLabel string `json:"yLabel"`
	LogX   bool   `json:"logX,omitempty"`
	LogY   bool   `json:"logY,omitempty"`
	// Steps says that each value holds until the next point.
	Steps  bool     `json:"steps,omitempty"`
	Series []Series `json:"series"`
	// Origin says where the figures came from.
	Origin string `json:"origin"`
}

// Series is one curve of a Chart.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
	// Guide says that the curve is a limit or an ideal, by which to judge the others.
	Guide bool `json:"guide,omitempty"`
	// Scattered points are not joined.
	Scattered bool `json:"scattered,omitempty"`
}

// Point is one measurement. Low and High bound its error band, unless both are 0.
type Point struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	Note string  `json:"note,omitempty"`
}

// Exhibit is the part of a Display that tools, sweeps and comparisons fill.
type Exhibit struct {
	Table *Table `json:"table,omitempty"`
	// Files are offered for saving.
	Files []Attachment `json:"files,omitempty"`
	// Progress marks a display that the next one replaces, and that is not kept.
	Progress *Progress `json:"progress,omitempty"`
}

// Table is figures in columns, with sentences below them.
type Table struct {
	Title   string     `json:"title"`
	Columns []Column   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
	Notes   []string   `json:"notes,omitempty"`
	// Folded says that a page shows only the title at first.
	Folded bool `json:"folded,omitempty"`
}

// Column is a column of a Table.
type Column struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric,omitempty"`
}

// Attachment is a text file.
type Attachment struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Progress is how far a sweep has come. Total is an estimate, which may change.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}
