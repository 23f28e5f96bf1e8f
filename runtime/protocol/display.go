package protocol

// Display is a value to be shown. Text is always set, for where the others cannot be drawn.
type Display struct {
	Text  string `json:"text"`
	Chart *Chart `json:"chart,omitempty"`
	Grid  *Grid  `json:"grid,omitempty"`

	Exhibit
}

// Grid is a View's elements in rows and columns: a table if it is small, else a heat map.
type Grid struct {
	Caption string `json:"caption"`
	// Rows and Columns are the indices shown, evenly spaced if the View is too large to show whole.
	Rows    []int `json:"rows"`
	Columns []int `json:"columns"`
	// Cells are the elements as Go prints them, row by row.
	Cells [][]string `json:"cells"`
}
