package remote

import (
	"slices"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/term"
)

const mostTypedAhead = 1024

// input is what the person has lately done on one connection, which is all that its host may claim they did.
type input struct {
	typed   []term.Key
	typedAt time.Time
	// pressed is set by a key or a click in a page.
	pressed bool
}

func (in *input) note(out protocol.Outgoing) {
	switch args := out.Args.(type) {
	case term.Key:
		in.typed, in.typedAt = append(in.typed[max(0, len(in.typed)-mostTypedAhead):], args), time.Now()
	case protocol.For[term.Key]:
		in.pressed = true
	case protocol.For[browser.Pointer]:
		in.pressed = in.pressed || args.Value.Action == term.MousePress || args.Value.Action == term.MouseRelease
	}
}

// reallyTyped keeps those of the keys that a host sends back which it was sent, once each and in order.
func (in *input) reallyTyped(keys []term.Key) []term.Key {
	if time.Since(in.typedAt) > silence {
		in.typed = nil
	}
	return slices.DeleteFunc(keys, func(key term.Key) bool {
		at := slices.Index(in.typed, key)
		in.typed = in.typed[at+1:]
		return at < 0
	})
}
