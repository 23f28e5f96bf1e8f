package sim

import (
	"fmt"
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// maxFindings bounds the mistakes that a job reports, and also its advice.
const maxFindings = 20

type findings struct {
	mistakes, advice notebook
	// replay is the race whose second party is still running.
	replay *replay
}

// A notebook reports a finding once for its lines, and counts the repeats.
type notebook struct {
	found  []*protocol.Finding
	total  int // with the repeats
	bySite map[cause]*protocol.Finding
	byLine map[causeByLine]*protocol.Finding
}

// A cause is what makes a finding the same as another.
type cause struct {
	kind        protocol.FindingKind
	site, other *Site
	subject     string
}

type causeByLine struct {
	kind    protocol.FindingKind
	lines   [2]protocol.Position
	subject string
}

// wording says what went wrong, and the cure. It is called only for a new finding.
type wording func() (what, cure string)

func (n *notebook) list() (all []protocol.Finding) {
	for _, finding := range n.found {
		all = append(all, *finding)
	}
	return all
}

// note returns the finding, if it is new.
func (d *Device) note(n *notebook, c cause, word wording) *protocol.Finding {
	n.total++
	if known := n.bySite[c]; known != nil {
		known.Count++
		return nil
	}
	if n.bySite == nil {
		n.bySite, n.byLine = map[cause]*protocol.Finding{}, map[causeByLine]*protocol.Finding{}
	}
	lines := [2]protocol.Position{d.position(c.site), d.position(c.other)}
	lines[0].Column, lines[1].Column = 0, 0
	if lines[0].Line < lines[1].Line {
		slices.Reverse(lines[:])
	}
	key := causeByLine{c.kind, lines, c.subject}
	if c.kind == protocol.MissingBarrier { // the same two lines may also race between other strands
		key.kind = protocol.DataRace
	}
	if known := n.byLine[key]; known != nil {
		n.bySite[c] = known
		known.Count++
		return nil
	}
	finding := &protocol.Finding{Kind: c.kind, Count: 1}
	n.bySite[c], n.byLine[key] = finding, finding
	if len(n.found) == maxFindings && n == &d.mistakes {
		d.gap(fmt.Sprintf("Only the first %d findings are shown.", maxFindings))
	}
	if len(n.found) == maxFindings {
		return nil
	}
	finding.Message, finding.Cure = word()
	if places := d.places(c.site); places != nil {
		finding.Position, finding.Callers = places[0], d.callers(places)
	}
	n.found = append(n.found, finding)
	return finding
}

// callers leaves out the patterns and singles on the way to a place in a kernel, which say nothing new.
func (d *Device) callers(places []protocol.Position) []protocol.Position {
	return slices.DeleteFunc(places[1:], func(place protocol.Position) bool {
		return d.launch != nil && slices.ContainsFunc(d.launch.patterns, func(site *Site) bool { return d.position(site) == place })
	})
}

// find records a mistake, and returns it if it is new. The run goes on.
func (d *Device) find(c cause, word wording) *protocol.Finding {
	finding := d.note(&d.mistakes, c, word)
	if finding != nil && d.Events {
		core.Emit(protocol.Event{Kind: protocol.Found, Label: string(c.kind)})
	}
	return finding
}

// halt records a mistake that a GPU would not survive, and ends the run.
func (d *Device) halt(c cause, word wording) {
	if d.rehearsal != nil { // whose values may be such as the real run never has
		core.Fail("a rehearsal went astray")
	}
	d.find(c, word)
	panic(core.Halt{Verdict: protocol.Flawed, Message: "the simulated GPU cannot go on"})
}

func (d *Device) advise(c cause, word wording) { d.note(&d.advice, c, word) }

// here is the cause of a finding that only the present site has a part in.
func (d *Device) here(kind protocol.FindingKind, subject string) cause {
	return cause{kind: kind, site: d.At.Site, subject: subject}
}

func (d *Device) gap(text string) {
	if !slices.Contains(d.report.Gaps, text) {
		d.report.Gaps = append(d.report.Gaps, text)
	}
}

// brief keeps a label, which may be any text, from filling a report.
func brief(label string) string {
	const most = 80
	if runes := []rune(label[:min(len(label), 4*most+1)]); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return label
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
