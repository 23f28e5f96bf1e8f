package sim

import (
	"fmt"
	"go/token"
	"slices"

	"stride/runtime/protocol"
)

// Site is a call, with the calls that led to it.
type Site struct {
	id      int
	pos     token.Pos
	caller  *Site
	callees map[token.Pos]*Site

	// kernel is the label of the launch in which it last wrote to a View.
	kernel string
	// stream is where its accesses were last counted.
	stream *stream
}

// Place is a moment in a strand's run.
type Place struct {
	Site *Site
	// Path is a hash of the calls and the turns of the loops that led here. Lanes that have the same one run together.
	Path uint64
	// InLoop says that an ordinary loop lies between here and the innermost pattern.
	InLoop bool
	// ResultUsed says that the program does something with what the call returns.
	ResultUsed bool
	// StoresBack says that this is within an atomic store which depends on an atomic load.
	StoresBack bool
}

// Mix extends a Path.
func Mix(path, step uint64) uint64 {
	path = (path ^ step) * 0x9e3779b97f4a7c15
	return path ^ path>>29 + 1
}

// Callee is the site of the call at pos, in a function that was called from caller.
// A recursive call of the learner's has the site of the first, so that sites stay few.
func (d *Device) Callee(caller *Site, pos token.Pos) *Site {
	if known := caller.callees[pos]; known != nil {
		return known
	}
	_, isOwn := d.locate(pos)
	site := caller
	for site != nil && (site.pos != pos || !isOwn) {
		site = site.caller
	}
	if site == nil {
		if len(d.sites) > siteMask {
			return caller
		}
		site = &Site{id: len(d.sites), pos: pos, caller: caller}
		d.sites = append(d.sites, site)
	}
	if caller.callees == nil {
		caller.callees = map[token.Pos]*Site{}
	}
	caller.callees[pos] = site
	return site
}

// places lists the first few of a site's calls that are in the learner's own text.
func (d *Device) places(site *Site) (places []protocol.Position) {
	const most = 6
	for ; site != nil && len(places) < most; site = site.caller {
		if place, ok := d.locate(site.pos); ok && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

func (d *Device) position(site *Site) protocol.Position {
	if places := d.places(site); places != nil {
		return places[0]
	}
	return protocol.Position{}
}

// onLine says where another site is, for a message about here. It is empty for code that the learner cannot see.
func (d *Device) onLine(other, here *Site) string {
	switch place := d.position(other); {
	case place.Line == 0:
		return ""
	case place.File != d.position(here).File:
		return fmt.Sprintf(" on line %d of %s", place.Line, place.File)
	default:
		return fmt.Sprintf(" on line %d", place.Line)
	}
}

// A time is a reading of the Device's clock.
type time int64

// firstTime is after that of the stamps which stand for no access.
const firstTime time = 1

// A stamp is a time and a site. The zero stamp is no access.
type stamp int64

const (
	siteBits = 20
	siteMask = 1<<siteBits - 1
	// unset stands in for the last change of an element that has no value yet.
	unset stamp = 1
)

func (s stamp) time() time { return time(s >> siteBits) }

func (d *Device) stamp() stamp { return stamp(d.now)<<siteBits | stamp(d.At.Site.id) }

func (d *Device) siteOf(s stamp) *Site { return d.sites[s&siteMask] }
