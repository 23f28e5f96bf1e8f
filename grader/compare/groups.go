package compare

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"stride/grader/results"
)

// Groups maps tests to groups. The first rule that matches decides, and with none the name before the first slash does.
type Groups []rule

type rule struct {
	pattern *regexp.Regexp
	group   string
}

// ParseGroups reads CSV lines of a pattern and a group. A pattern matches a whole name or its
// part before any slash, and * in it stands for any text. Errors begin with the file's name.
func ParseGroups(name string, data []byte) (groups Groups, err error) {
	lines := csv.NewReader(bytes.NewReader(results.UTF8(data)))
	lines.Comment, lines.FieldsPerRecord, lines.TrimLeadingSpace = '#', -1, true
	for {
		fields, err := lines.Read()
		// A spreadsheet pads rows with empty cells.
		switch fields = slices.DeleteFunc(fields, func(field string) bool { return strings.TrimSpace(field) == "" }); {
		case errors.Is(err, io.EOF) && groups == nil:
			return nil, fmt.Errorf("%s: the file is empty; want lines such as BM_sort*,sorting", name)
		case errors.Is(err, io.EOF):
			return groups, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case len(fields) == 0:
			continue
		case len(fields) != 2:
			line, _ := lines.FieldPos(0)
			return nil, fmt.Errorf("%s:%d: want a test's name, a comma and a group, such as BM_sort*,sorting", name, line)
		}
		pattern, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(fields[0])), `\*`, ".*") + "(/|$)")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		groups = append(groups, rule{pattern, strings.TrimSpace(fields[1])})
	}
}

func (g Groups) ruleFor(test string) int {
	return slices.IndexFunc(g, func(r rule) bool { return r.pattern.MatchString(test) })
}

// Of gives a test's group.
func (g Groups) Of(test string) string {
	if at := g.ruleFor(test); at >= 0 {
		return g[at].group
	}
	family, _, _ := strings.Cut(test, "/")
	return family
}
