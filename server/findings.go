package server

import (
	"fmt"
	"slices"

	"stride/grader"
	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/store"
	"stride/web"
)

// readings are the curated answers that are open to one reader, by the kind of finding that links to them.
type readings map[string][]web.Link

func (s *Server) readings(r *request) (readings, error) {
	all := readings{}
	for _, answer := range r.course.Answers {
		for _, kind := range answer.Entry.Findings {
			all[kind] = append(all[kind], r.links(answer)...)
		}
	}
	entries, err := s.entries(r)
	for _, entry := range entries {
		all[entry.Finding] = append(all[entry.Finding], r.entryLink(entry))
	}
	return all, err
}

const mostReadings = 4

func (all readings) of(result protocol.Result) (links []web.Link) {
	for _, kind := range lessons.Kinds(result) {
		for _, link := range all[kind] {
			if len(links) < mostReadings && !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	return links
}

func (all readings) ending(result protocol.Result, space protocol.Space) web.Ending {
	return web.Ending{Result: web.Result{Result: result, Space: space}, Readings: all.of(result)}
}

func resultOf(report grader.Report) protocol.Result {
	return protocol.Result{Verdict: report.Verdict, Diagnostics: report.Diagnostics, Simulation: &protocol.Simulation{Findings: report.Findings}}
}

// marksPart stands for an exercise's checks in the live view, apart from the runs of its program.
const marksPart = "marks"

func clip(text string) string { return fmt.Sprintf("%.300s", text) }

// troubles are what the live view counts of a run. Stride's own failures and the Stop button are none.
func troubles(result protocol.Result) (findings []store.Finding) {
	if result.Verdict.Blame() == protocol.BlameStride || result.Verdict == protocol.Interrupted {
		return nil
	}
	for _, finding := range lessons.Findings(result) {
		findings = append(findings, store.Finding{Kind: string(finding.Kind), Message: clip(finding.Message)})
	}
	return findings
}

func failedChecks(report grader.Report) []store.Finding {
	findings := troubles(resultOf(report))
	if report.Verdict == protocol.Rejected {
		return findings
	}
	for _, check := range report.Checks {
		if !check.Passed {
			findings = append(findings, store.Finding{Kind: report.Exercise + ": " + check.Name, Message: clip(check.Feedback)})
		}
	}
	return findings
}
