//go:build linux

package e2e

import (
	"strconv"
	"testing"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"berth/e2e/harness"
)

// framesOf counts how often the X server sees a window painted, from an act until it is at rest.
func framesOf(t *testing.T, w *harness.Window, act func()) (frames int) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	x, err := w.Connect()
	must(err)
	defer x.Close()
	must(damage.Init(x))
	damage.QueryVersion(x, 1, 1)
	watch, err := damage.NewDamageId(x)
	must(err)
	window, err := strconv.ParseUint(w.XID, 0, 32)
	must(err)
	must(damage.CreateChecked(x, watch, xproto.Drawable(window), damage.ReportLevelRawRectangles).Check())
	count := func() (painted int) {
		steadyShot(t, w)
		for event, _ := x.PollForEvent(); event != nil; event, _ = x.PollForEvent() {
			// A frame may come in bands.
			if change, is := event.(damage.NotifyEvent); is && change.Area.Y == 0 {
				painted++
			}
		}
		return painted
	}
	count()
	changing(t, w, act)
	return count()
}

func TestThePaletteOpensInOneFrame(t *testing.T) {
	_, w := openWindow(t, "[terminal]\ncursor_blink = false\n")
	same(t, "the frames", framesOf(t, w, func() { w.Key("ctrl+shift+p") }), 1)
}
