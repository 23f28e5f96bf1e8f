package time

func nap(d Duration)

func Sleep(d Duration) {
	// Short naps, so that an interrupt is soon seen.
	start := Now()
	for left := d; left > 0; left = d - Since(start) {
		nap(min(left, 10*Millisecond))
	}
}
