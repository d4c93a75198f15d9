package ui

import "berth/config/keys"

func (w *window) remoteActions() map[keys.Action]action { return nil }
