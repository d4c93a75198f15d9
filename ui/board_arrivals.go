package ui

import (
	"slices"
	"time"

	"berth/protocol"
	"berth/term"
	"berth/ui/link"
	"berth/ui/native"
	"berth/workspace"
)

// arrivalPatience gives up on a pane that was closed or hidden before it showed.
const arrivalPatience = 5 * time.Second

// arrival is a pane that has been asked for and is not drawn yet. What is typed meanwhile is meant
// for it, and not for the pane that still has the keyboard.
type arrival struct {
	kind workspace.Kind
	// tab is set once the host has answered.
	tab   workspace.TabID
	typed []term.Key
}

// AddPane implements board.Controls.
func (b *boards) AddPane(args protocol.BoardPaneArgs) {
	coming := &arrival{kind: args.Kind}
	b.arrivals = append(b.arrivals, coming)
	giveUp := func() { b.arrivals = slices.DeleteFunc(b.arrivals, func(a *arrival) bool { return a == coming }) }
	link.Try(b.window.link, protocol.AddBoardPane, args, func(tab workspace.TabID, err error) {
		if err != nil {
			b.window.notices.Say(err.Error())
		}
		if coming.tab = tab; tab == "" {
			giveUp()
		}
		b.welcome()
		time.AfterFunc(arrivalPatience, func() { native.Do(giveUp) })
	})
}

// typeAhead takes a key for the pane that was last asked for, if one is awaited.
func (b *boards) typeAhead(key term.Key) (taken bool) {
	if len(b.arrivals) == 0 || key.Mods&^term.Shift != 0 {
		return false
	}
	if last := b.arrivals[len(b.arrivals)-1]; last.kind == workspace.KindTerminal {
		b.window.link.Type(key) // The host has started it by then.
	} else {
		last.typed = append(last.typed, key)
	}
	return true
}

// welcome hands their keys to the panes that have come. It follows an update's frames, since a pad
// takes no typing before its text.
func (b *boards) welcome() {
	if len(b.arrivals) == 0 {
		return
	}
	for _, area := range b.areas() {
		i := slices.IndexFunc(b.arrivals, func(a *arrival) bool { return a.tab != "" && a.tab == area.Tab().ID })
		if i < 0 {
			continue
		}
		typed := b.arrivals[i].typed
		b.arrivals = slices.Delete(b.arrivals, i, i+1)
		for _, key := range typed {
			area.Focused().Content().Key(key)
		}
	}
}
