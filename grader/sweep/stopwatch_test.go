package sweep

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitingIsNotCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rung, began := make(chan struct{}), time.Now()
		watch := startStopwatch(30*time.Second, func() { close(rung) })
		time.Sleep(10 * time.Second)
		watch.run(false)
		time.Sleep(time.Hour)
		watch.run(true)
		watch.run(true)
		if <-rung; watch.elapsed() != 30*time.Second || time.Since(began) != time.Hour+30*time.Second {
			t.Errorf("it rang at %v by itself, and at %v in all", watch.elapsed(), time.Since(began))
		}
	})
}
