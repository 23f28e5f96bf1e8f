package gpu

import (
	"strings"
	"testing"

	"stride/runtime/internal/core"
)

// A driver stands in, since a real one that granted this could hang its card.
func TestManagedMemoryIsRefusedBeyondWhatIsFree(t *testing.T) {
	granted := int64(0)
	grant := func(_ *address, bytes uint64) status {
		granted += int64(bytes)
		return 0
	}
	d := &Device{driver: &driver{api: driverAPI{
		Room: func(free, _ *uint64) status {
			*free = 10<<30 + reserve
			return 0
		},
		Allocate: grant,
		Manage:   func(at *address, bytes uint64, _ uint32) status { return grant(at, bytes) },
	}}}
	for _, c := range []struct {
		space           core.MemorySpace
		promised, bytes int64
		refusal         string
	}{
		{core.Shared, 0, 10 << 30, ""},
		{core.Shared, 0, 10<<30 + 1, "only 10 GiB"},
		{core.Shared, 6 << 30, 5 << 30, "only 4 GiB"},
		{core.Device, 6 << 30, 5 << 30, "only 4 GiB"},
	} {
		d.managed, granted = c.promised, 0
		_, err := d.obtain(c.space, c.bytes)
		if c.refusal == "" && (err != nil || granted != c.bytes) || c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal) || granted != 0) {
			t.Errorf("%+v: granted %d, with the error %v", c, granted, err)
		}
	}
}
