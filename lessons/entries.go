package lessons

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"stride/runtime/protocol"
)

// entries reads a qa.md, in which each second-level heading is a question.
func (d *document) entries() (entries []*Entry) {
	isQuestion := func(node ast.Node) bool {
		heading, ok := node.(*ast.Heading)
		return ok && heading.Level == 2
	}
	for nodes := children(d.root); len(nodes) > 0; {
		length := 1 + slices.IndexFunc(nodes[1:], isQuestion)
		if length == 0 {
			length = len(nodes)
		}
		if isQuestion(nodes[0]) {
			entries = append(entries, d.entry(nodes[0], nodes[1:length]))
		} else {
			d.mistakeAt(nodes[0], "begin with a question, as a heading that starts with ##")
		}
		nodes = nodes[length:]
	}
	return entries
}

func (d *document) entry(heading ast.Node, answer []ast.Node) *Entry {
	entry := &Entry{ID: attribute(heading, "id"), Title: plainText(heading, d.source), Body: d.body(answer)}
	if !isName(entry.ID) || d.targets["answer:"+entry.ID] {
		d.mistakeAt(heading, "give the question an id of its own, as in {#why-rank}; %q is taken or is not a name", entry.ID)
	}
	d.targets["answer:"+entry.ID] = true
	entry.Findings = strings.Fields(strings.ReplaceAll(attribute(heading, "findings"), ",", " "))
	for _, kind := range entry.Findings {
		if !slices.Contains(FindingKinds(), kind) {
			d.mistakeAt(heading, "the finding %q is not one of %s", kind, strings.Join(FindingKinds(), ", "))
		}
	}
	return entry
}

// FindingKinds lists what an Entry can be linked from: the simulated GPU's findings and advice, and the verdicts of other failures.
func FindingKinds() (kinds []string) {
	for _, kind := range protocol.FindingKinds() {
		kinds = append(kinds, string(kind))
	}
	for _, verdict := range []protocol.Verdict{
		protocol.Rejected, protocol.Panicked, protocol.TimeLimit, protocol.MemoryLimit,
		protocol.OutputLimit, protocol.StackLimit, protocol.Unavailable,
	} {
		kinds = append(kinds, string(verdict))
	}
	return kinds
}

// Findings lists what went wrong in a run. A failure that the simulated GPU did not explain has its verdict for a kind.
func Findings(result protocol.Result) []protocol.Finding {
	switch {
	case result.Simulation != nil && len(result.Simulation.Findings) > 0:
		return result.Simulation.Findings
	case result.Verdict == protocol.OK:
		return nil
	}
	return []protocol.Finding{{Kind: protocol.FindingKind(result.Verdict), Diagnostic: firstDiagnostic(result)}}
}

// Kinds gives the kinds of a run's findings, and then those of its advice.
func Kinds(result protocol.Result) (kinds []string) {
	findings := Findings(result)
	if result.Simulation != nil {
		findings = slices.Concat(findings, result.Simulation.Advice)
	}
	for _, finding := range findings {
		kinds = append(kinds, string(finding.Kind))
	}
	return kinds
}
