package ui

import (
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/panes"
)

type boards struct{ kit.Drawing }

func newBoards(*window) *boards                                   { return &boards{} }
func (b *boards) up() bool                                        { return false }
func (b *boards) present(*protocol.Snapshot, protocol.WindowInfo) {}
func (b *boards) areas() []*panes.Area                            { return nil }
func (b *boards) key(term.Key) (taken bool)                       { return false }
func (w *window) boardActions() map[keys.Action]action            { return nil }
func (w *window) newPad(protocol.PaneInfo) panes.Content          { return nil }

func (b *boards) show(protocol.BoardView)                  {}
func (b *boards) doing(keys.Action) (run func(), own bool) { return nil, false }
func (b *boards) options() []kit.Option                    { return nil }
